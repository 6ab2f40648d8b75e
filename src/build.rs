//! Names the build after the source of its engine. The page replays the server's log, so both need the same.

use std::{fs, io, path::Path};

use sha2::{Digest, Sha256};

const ENGINE: [&str; 7] = ["shared_map", "encoding.rs", "amqp", "topic", "broker", "sim", "live"];

fn main() -> io::Result<()> {
    let mut hasher = Sha256::new();
    for part in ENGINE {
        println!("cargo::rerun-if-changed=src/{part}");
        hash(&Path::new("src").join(part), &mut hasher)?;
    }
    println!("cargo::rustc-env=AMQP_LAB_BUILD={:.16x}", hasher.finalize());
    Ok(())
}

fn hash(path: &Path, hasher: &mut Sha256) -> io::Result<()> {
    // The page has none of this.
    if path.ends_with("live/server") {
        return Ok(());
    }
    if path.is_dir() {
        let mut paths = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        paths.iter().try_for_each(|path| hash(path, hasher))?;
    } else if path.extension().is_some_and(|it| it == "rs") {
        // Git on Windows may have changed the ends of lines.
        fs::read_to_string(path)?.lines().for_each(|line| hasher.update(line));
    }
    Ok(())
}
