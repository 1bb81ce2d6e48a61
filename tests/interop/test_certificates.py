"""Certificates that openssl makes: by the manual's recipe, and by the usual shortcuts."""

import re

import pytest

from support import ROOT, SAMPLES, Server, shell

NEW_KEY = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"


@pytest.fixture
def folder(tmp_path):
    manual = (ROOT / "docs/operations.md").read_text()
    shell(re.search(r"```bash\n(.*?)```", manual, re.DOTALL)[1], tmp_path)
    return tmp_path


def judge(folder, serving, flags):
    files = [f"--tls-cert={folder / serving}.pem", f"--tls-key={folder / serving}.key"]
    with Server(*files, f"--tls-client-ca={folder}/ca.pem") as server:
        call = f"oxo judge {SAMPLES}/winner.in --server {server.address} {flags}"
        return shell(f"{call} 2>&1 || true", folder)


def test_the_recipe_gives_mutual_tls(folder):
    output = judge(folder, "server", "--tls-ca ca.pem --tls-cert client.pem --tls-key client.key")
    assert output == (SAMPLES / "winner.ans").read_text()


def test_an_authority_as_the_servers_certificate_is_named_as_the_cause(folder):
    names = "-subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
    shell(f"openssl req -x509 {NEW_KEY} {names} -keyout own.key -out own.pem", folder)
    assert "CA:FALSE" in judge(folder, "own", "--tls-ca own.pem")


def test_a_version_1_certificate_is_named_as_the_cause(folder):
    request = f"openssl req -new {NEW_KEY} -subj /CN=old -keyout old.key"
    shell(f"{request} | /usr/bin/openssl x509 -req -CA ca.pem -CAkey ca.key -out old.pem", folder)
    flags = "--tls-ca ca.pem --tls-cert old.pem --tls-key old.key"
    assert "version 1" in judge(folder, "server", flags)
