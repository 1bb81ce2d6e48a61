//! What a program under test sees of the environment. The rest may hold secrets, and the program's
//! output goes into a report.

use std::ffi::OsString;

/// Paths, the locale, the temporary folder, and where the usual runtimes find their own files.
const KEPT: &str = "PATH HOME USER LANG LANGUAGE TZ TMPDIR TMP TEMP \
    LD_LIBRARY_PATH DYLD_LIBRARY_PATH \
    PYTHONPATH PYTHONHOME PYTHONUTF8 PYTHONIOENCODING VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION \
    JAVA_HOME CLASSPATH NODE_PATH GEM_HOME GEM_PATH RUBYLIB PERL5LIB DOTNET_ROOT \
    GOROOT GOPATH GOCACHE CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN \
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA PROGRAMFILES";

pub(super) fn variables() -> impl Iterator<Item = (OsString, OsString)> {
    std::env::vars_os().filter(|(name, _)| {
        name.as_encoded_bytes().starts_with(b"LC_")
            || KEPT.split(' ').any(|it| name.eq_ignore_ascii_case(it))
    })
}
