//! The users' passwords, which an import leaves out and only `amqp-lab serve` reads.

use serde::Deserialize;

use super::{Document, access::decode_hash};
use crate::{
    amqp::Name,
    live::server::{Accounts, Hashing, Password},
};

#[derive(Deserialize)]
struct User {
    name: Name,
    password: Option<String>,
    password_hash: Option<String>,
    hashing_algorithm: Option<String>,
}

/// Returns the passwords that can be checked. The import has already reported what is wrong with an entry.
pub fn passwords(document: &Document) -> Accounts {
    let release = document.field("rabbit_version").map_or("", |it| it.get().trim_matches('"'));
    // Until 3.6 there was only MD5, so a file did not name it.
    let is_old = (0..6).any(|minor| release.starts_with(&format!("3.{minor}.")));
    let unnamed = if is_old { Hashing::Md5 } else { Hashing::Sha256 };
    let mut accounts = Accounts::default();
    for entry in document.entries("users").unwrap_or_default() {
        if let Ok(user) = serde_json::from_str::<User>(entry.get())
            && let Some(password) = user.password(unnamed)
        {
            accounts.set(user.name, password);
        }
    }
    accounts
}

impl User {
    fn password(&self, unnamed: Hashing) -> Option<Password> {
        if let Some(password) = &self.password {
            return Some(Password::new(password));
        }
        let hashing = match self.hashing_algorithm.as_deref() {
            None => unnamed,
            Some("rabbit_password_hashing_md5") => Hashing::Md5,
            Some("rabbit_password_hashing_sha256") => Hashing::Sha256,
            Some("rabbit_password_hashing_sha512") => Hashing::Sha512,
            Some(_) => return None,
        };
        Password::hashed(hashing, &decode_hash(self.password_hash.as_ref()?)?)
    }
}
