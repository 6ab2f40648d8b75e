//! The map in `docs/architecture.md` is true: it has every module, and each uses only those above it.

use std::{
    fs,
    path::{Path, PathBuf},
};

fn map() -> Vec<&'static str> {
    let (_, section) = include_str!("../docs/architecture.md").split_once("## The map").unwrap();
    let rows =
        section.lines().skip_while(|line| !line.starts_with('|')).take_while(|line| line.starts_with('|'));
    rows.filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect()
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    if !folder.is_dir() {
        return vec![folder.with_extension("rs")];
    }
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|it| it == "rs")).collect()
}

/// The first word of each path in the source, such as `text` of `crate::text::Phrase`.
fn roots(source: &str) -> impl Iterator<Item = &str> {
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let words = code.flat_map(|line| line.split(|it: char| !(it.is_alphanumeric() || "_:".contains(it))));
    let paths = words.filter(|word| word.contains("::"));
    paths.filter_map(|path| path.split("::").find(|word| !["crate", "super"].contains(word)))
}

#[test]
fn the_map_has_the_modules_of_the_library_in_their_order() {
    let lines = include_str!("../src/lib.rs").lines();
    let modules =
        lines.filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    assert_eq!(modules.collect::<Vec<_>>(), map());
}

#[test]
fn a_module_uses_only_those_above_it() {
    let map = map();
    for (place, module) in map.iter().enumerate() {
        for file in rust_files(&Path::new("src").join(module)) {
            let source = fs::read_to_string(&file).unwrap();
            let below = roots(&source).find(|root| map[place + 1..].contains(root));
            assert_eq!(below, None, "{} uses a module below its own", file.display());
        }
    }
}
