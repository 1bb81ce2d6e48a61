//! The command that would work, for a program that cannot be started.

use std::ffi::OsString;
use std::path::Path;

const PYTHON: &str = if cfg!(windows) { "py" } else { "python3" };
/// By the extension of a file.
const INTERPRETERS: [(&str, &str); 6] = [
    ("py", PYTHON),
    ("js", "node"),
    ("rb", "ruby"),
    ("pl", "perl"),
    ("sh", "bash"),
    ("java", "java"),
];
const COMPILERS: [(&str, &str); 5] = [
    ("c", "cc -O2"),
    ("cc", "c++ -O2"),
    ("cpp", "c++ -O2"),
    ("cxx", "c++ -O2"),
    ("rs", "rustc -O"),
];

/// Words as a shell would need them typed.
pub(super) fn typed(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    // Quoting fails only on a NUL, which no argument can hold.
    let quote = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

pub(super) fn advice(command: &[OsString]) -> Option<String> {
    let given: Vec<String> =
        command.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let mut words = given.clone();
    if !Path::new(&words[0]).exists() && words[0].contains(' ') {
        words.splice(..1, shlex::split(&given[0]).filter(|parts| !parts.is_empty())?);
    }
    let (file, mut first) = (words[0].clone(), String::new());
    let (path, quoted) = (Path::new(&file), typed([&file]));
    let tool_among = |tools: &[(&str, &'static str)]| {
        let extension = path.extension()?;
        tools.iter().find(|(own, _)| extension == *own).map(|&(_, tool)| tool)
    };
    match (tool_among(&INTERPRETERS), tool_among(&COMPILERS)) {
        _ if !path.is_file() => {}
        (Some(interpreter), _) => words.insert(0, interpreter.into()),
        (_, Some(compiler)) => {
            first = format!("compile it with `{compiler} -o solution {quoted}`, and ");
            words[0] = "./solution".into();
        }
        (None, None) => {
            if !is_executable(path) {
                first = format!("run `chmod +x {quoted}`, and ");
            }
            if !file.contains(std::path::is_separator) {
                words[0] = format!("./{file}");
            }
        }
    }
    (words != given || !first.is_empty())
        .then(|| format!("{first}end the command with: -- {}", typed(words)))
}

fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    return path
        .metadata()
        .is_ok_and(|about| std::os::unix::fs::MetadataExt::mode(&about) & 0o111 != 0);
    #[cfg(not(unix))]
    path.exists()
}
