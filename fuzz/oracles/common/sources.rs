//! Searches source code, for the tests that hold it to a rule.

use std::fs;
use std::path::Path;

/// Each line at or below `path` that passes `test`, with its file. Test modules are left out.
pub(super) fn lines_in(path: &Path, test: fn(&str) -> bool) -> Vec<String> {
    if let Ok(folder) = fs::read_dir(path) {
        return folder.flat_map(|entry| lines_in(&entry.unwrap().path(), test)).collect();
    }
    let source = fs::read_to_string(path).unwrap();
    let lines = source.lines().take_while(|line| *line != "#[cfg(test)]");
    lines.filter(|line| test(line)).map(|line| format!("{}: {line}", path.display())).collect()
}
