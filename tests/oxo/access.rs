//! Tokens, TLS and mutual TLS, through the real server and the real command line.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use tonic::Code;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint, Identity};
use tonic_reflection::pb::{v1, v1alpha};

use crate::support::raw::RawConnection;
use crate::support::*;

const TOKEN: &str = "correct-horse";

/// Writes `NAME-ca.pem`, and a certificate that it signed, `NAME.pem`, with its key, `NAME.key`.
fn issue(folder: &Folder, name: &str) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(rcgen::DnType::CommonName, format!("{name} authority"));
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let certificate = CertificateParams::new(["127.0.0.1".to_owned()])
        .unwrap()
        .signed_by(&key, &authority)
        .unwrap();
    folder.file(&format!("{name}-ca.pem"), authority.pem());
    folder.file(&format!("{name}.pem"), certificate.pem());
    folder.file(&format!("{name}.key"), key.serialize_pem());
}

fn certificates() -> Folder {
    let folder = Folder::new();
    ["server", "client", "stranger"].into_iter().for_each(|name| issue(&folder, name));
    folder
}

fn command_in(folder: &Folder, line: &str) -> std::process::Command {
    let mut command = command(&words(line));
    command.current_dir(folder.path(""));
    command
}

#[tokio::test]
async fn without_the_token_nothing_but_health_is_reached() {
    let server = Server::spawn(command(&["serve", "--log-level=trace"]).env("OXO_TOKEN", TOKEN));
    let mut connection = RawConnection::open(&server).await;
    for method in ["Judge", "JudgeStream", "JudgeText", "Validate", "Check", "Unknown"] {
        for header in [
            "",
            "Bearer ",
            "Bearer correct",
            "Bearer correct-horse!",
            "Bearer CORRECT-HORSE",
            "Basic  correct-horse",
            TOKEN,
        ] {
            let headers = [("authorization", header)];
            let call = connection
                .send(method, &headers[usize::from(header.is_empty())..], Vec::new(), false)
                .await;
            assert_eq!(call.status().await.code(), Code::Unauthenticated, "{method} {header}");
        }
    }
    let channel = server.channel().await;
    let new = v1::server_reflection_client::ServerReflectionClient::new(channel.clone())
        .server_reflection_info(tokio_stream::empty())
        .await;
    let old = v1alpha::server_reflection_client::ServerReflectionClient::new(channel.clone())
        .server_reflection_info(tokio_stream::empty())
        .await;
    assert_eq!([new.unwrap_err().code(), old.unwrap_err().code()], [Code::Unauthenticated; 2]);
    assert_eq!(health(channel).await.unwrap(), "SERVING");
    assert!(!server.log().contains("correct"));
}

#[test]
fn the_command_line_presents_a_token_from_a_file_or_a_variable() {
    let folder = Folder::new();
    let file = folder.file("token", format!("{TOKEN}\r\n"));
    let server = Server::start(&["--token-file", &file]);
    let judge = || command(&["judge", "--server", &server.address]);
    assert_eq!(run(judge().args(["--token-file", &file]), WINNER_IN).stdout, WINNER_OUT);
    assert_eq!(run(judge().env("OXO_TOKEN", TOKEN), WINNER_IN).stdout, WINNER_OUT);
    let refused = run(judge().env("OXO_TOKEN", "guess"), WINNER_IN);
    assert!(refused.status == 3 && refused.stderr.contains("Unauthenticated"), "{refused:?}");
    // An empty variable is more likely a broken deployment than a wish for an open server.
    assert_eq!(run(command(&["serve", "--listen=127.0.0.1:0"]).env("OXO_TOKEN", ""), "").status, 2);
}

#[test]
fn tls_serves_those_who_trust_its_certificate() {
    let folder = certificates();
    let server =
        Server::spawn(&mut command_in(&folder, "serve --tls-cert server.pem --tls-key server.key"));
    let judge = |flags: &str| {
        run(
            &mut command_in(
                &folder,
                &format!("judge --server {}", flags.replace('@', &server.address)),
            ),
            WINNER_IN,
        )
    };
    assert_eq!(judge("https://@ --tls-ca server-ca.pem").stdout, WINNER_OUT);
    assert_eq!(judge("@ --tls-ca server-ca.pem").stdout, WINNER_OUT);
    for (flags, status, cause) in [
        ("https://@ --tls-ca stranger-ca.pem", 3, "certificate"),
        ("https://@ --tls-ca server.key", 3, "no well-formed PEM certificate"),
        ("http://@", 3, "https://"),
        ("http://@ --tls-ca server-ca.pem", 2, "https://"),
    ] {
        let ran = judge(flags);
        assert!(
            ran.status == status && ran.stdout.is_empty() && ran.stderr.contains(cause),
            "{flags}: {ran:?}"
        );
    }
}

#[tokio::test]
async fn without_the_right_client_certificate_not_even_health_is_reached() {
    let folder = certificates();
    let server = Server::spawn(&mut command_in(
        &folder,
        "serve --tls-cert server.pem --tls-key server.key --tls-client-ca client-ca.pem",
    ));
    for identity in [None, Some("stranger"), Some("client")] {
        let mut tls = ClientTlsConfig::new()
            .ca_certificate(Certificate::from_pem(folder.read("server-ca.pem")));
        let mut line = format!("judge --server {} --tls-ca server-ca.pem", server.address);
        if let Some(name) = identity {
            tls = tls.identity(Identity::from_pem(
                folder.read(&format!("{name}.pem")),
                folder.read(&format!("{name}.key")),
            ));
            line += &format!(" --tls-cert {name}.pem --tls-key {name}.key");
        }
        let channel = Endpoint::from_shared(format!("https://{}", server.address))
            .unwrap()
            .tls_config(tls)
            .unwrap()
            .connect_lazy();
        let is_known = identity == Some("client");
        assert_eq!(health(channel).await.is_ok(), is_known);
        let ran = run(&mut command_in(&folder, &line), WINNER_IN);
        assert_eq!(
            (ran.status, ran.stdout.as_str()),
            if is_known { (0, WINNER_OUT) } else { (3, "") },
            "{ran:?}"
        );
    }
}

#[test]
fn a_bad_certificate_gives_a_one_line_cause() {
    let folder = certificates();
    folder.file("mangled.pem", "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n");
    for (flags, cause) in [
        ("--tls-cert absent.pem --tls-key server.key", "cannot use absent.pem"),
        ("--tls-cert server.key --tls-key server.key", "no well-formed PEM certificate"),
        ("--tls-cert mangled.pem --tls-key server.key", "cannot use mangled.pem"),
        ("--tls-cert server.pem --tls-key server.pem", "no well-formed PEM private key"),
        ("--tls-cert server.pem --tls-key client.key", "it is not the key of server.pem"),
        (
            "--tls-cert server.pem --tls-key server.key --tls-client-ca mangled.pem",
            "cannot use mangled.pem",
        ),
    ] {
        let ran = run(&mut command_in(&folder, &format!("serve --listen 127.0.0.1:0 {flags}")), "");
        assert!(
            ran.status == 3 && ran.stderr.lines().count() == 1 && ran.stderr.contains(cause),
            "{ran:?}"
        );
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_hang_up_reads_the_token_again_keeps_a_good_one_and_drops_no_call() {
    use rustix::process::{Pid, Signal, kill_process};
    let folder = Folder::new();
    let server = Server::start(&["--token-file", &folder.file("token", "old")]);
    let is_admitted = |token| {
        run(command(&["judge", "--server", &server.address]).env("OXO_TOKEN", token), WINNER_IN)
            .status
            == 0
    };
    let mut connection = RawConnection::open(&server).await;
    let _open =
        connection.send("JudgeStream", &[("authorization", "Bearer old")], Vec::new(), false).await;
    server.wait_for_metric("oxo_open_streams", 1.0).await;
    for (content, logged) in [("new", "the token again"), ("", "kept the old")] {
        folder.file("token", content);
        kill_process(Pid::from_child(&server.child), Signal::HUP).unwrap();
        eventually(logged, || server.log().contains(logged)).await;
        assert!(is_admitted("new") && !is_admitted("old"));
    }
    server.wait_for_metric("oxo_open_streams", 1.0).await;
}
