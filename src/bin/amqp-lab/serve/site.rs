//! The page's files, from a folder or from the command itself.

use std::{
    borrow::Cow,
    fs,
    path::{Path, PathBuf},
};

use amqp_lab::text::serve as words;

use crate::io::Failure;

pub const INDEX: &str = "index.html";
/// It tells the page that a broker is behind it.
const MARK: &str = r#"<meta name="amqp-lab-live" />"#;
/// A working one would outlive the server, and hide a newer build or RabbitMQ's management UI, which has the same port.
const WORKER_THAT_REMOVES_ITSELF: &[u8] = include_bytes!("../../../js/worker/off/service-worker.js");

#[cfg(feature = "site")]
static BUILT_IN: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/dist");

pub enum Site {
    Folder(PathBuf),
    #[cfg(feature = "site")]
    BuiltIn,
    #[cfg(not(feature = "site"))]
    Missing,
}

/// Tells whether it is the name of a file in a folder, on every system, and not of a hidden one.
fn is_plain_name(name: &str) -> bool {
    name.starts_with(|it: char| it.is_ascii_alphanumeric())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it))
}

impl Site {
    pub fn open(folder: Option<&Path>) -> Result<Self, Failure> {
        match folder {
            Some(folder) if folder.join(INDEX).is_file() => Ok(Self::Folder(folder.into())),
            Some(folder) => Err(Failure::in_file(folder, words::not_a_site())),
            #[cfg(feature = "site")]
            None => Ok(Self::BuiltIn),
            #[cfg(not(feature = "site"))]
            None => Ok(Self::Missing),
        }
    }

    pub fn has_page(&self) -> bool {
        cfg!(feature = "site") || matches!(self, Self::Folder(_))
    }

    /// Returns what is served at a path such as `styles/web.css`.
    pub fn file(&self, path: &str) -> Option<Cow<'static, [u8]>> {
        match path {
            "service-worker.js" => Some(WORKER_THAT_REMOVES_ITSELF.into()),
            INDEX => {
                let page = String::from_utf8_lossy(&self.read(INDEX)?).replacen(
                    "<head>",
                    &format!("<head>{MARK}"),
                    1,
                );
                Some(page.into_bytes().into())
            }
            _ if path.split('/').all(is_plain_name) => self.read(path),
            _ => None,
        }
    }

    fn read(&self, path: &str) -> Option<Cow<'static, [u8]>> {
        match self {
            Self::Folder(folder) => fs::read(folder.join(path)).ok().map(Cow::Owned),
            #[cfg(feature = "site")]
            Self::BuiltIn => BUILT_IN.get_file(path).map(|file| file.contents().into()),
            #[cfg(not(feature = "site"))]
            Self::Missing => None,
        }
    }
}
