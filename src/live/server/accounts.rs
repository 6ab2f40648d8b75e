//! The passwords, which only the server has. The broker knows who the users are, and what each may do.

use std::{collections::HashMap, net::IpAddr};

use md5::Md5;
use sha2::{Digest, Sha256, Sha512};

use super::is_loopback;
use crate::{amqp::Name, broker::Broker};

/// This is both the user that a new broker has, and the password of any user with no other.
const GUEST: &str = "guest";
const SALT_BYTES: usize = 4;

#[derive(Clone, Copy)]
pub enum Hashing {
    Md5,
    Sha256,
    Sha512,
}

/// A password as RabbitMQ stores it. Comparing hashes also keeps the time taken from giving it away.
pub struct Password {
    hashing: Hashing,
    salt: [u8; SALT_BYTES],
    hash: Vec<u8>,
}

/// Why a login was refused. The terminal says so, as RabbitMQ's log does, and the client is not told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoginRefusal {
    UnknownUser,
    PasswordCleared,
    WrongPassword,
    /// The user was given no password, and so has `guest`.
    NotTheDefaultPassword,
    GuestFromElsewhere,
}

#[derive(Default)]
pub struct Accounts {
    passwords: HashMap<Name, Password>,
}

impl Hashing {
    fn hash(self, salt: &[u8], password: &[u8]) -> Vec<u8> {
        let salted = [salt, password].concat();
        match self {
            Self::Md5 => Md5::digest(salted).to_vec(),
            Self::Sha256 => Sha256::digest(salted).to_vec(),
            Self::Sha512 => Sha512::digest(salted).to_vec(),
        }
    }
}

impl Password {
    pub fn new(password: &str) -> Self {
        let (hashing, salt) = (Hashing::Sha256, [0; SALT_BYTES]);
        Self { hashing, salt, hash: hashing.hash(&salt, password.as_bytes()) }
    }

    /// Takes the bytes of a `password_hash`, which are a salt and then the hash.
    pub fn hashed(hashing: Hashing, bytes: &[u8]) -> Option<Self> {
        let (salt, hash) = bytes.split_first_chunk()?;
        Some(Self { hashing, salt: *salt, hash: hash.to_vec() })
    }

    /// RabbitMQ never takes an empty password.
    pub(super) fn accepts(&self, given: &[u8]) -> bool {
        !given.is_empty() && self.hashing.hash(&self.salt, given) == self.hash
    }
}

impl Accounts {
    pub fn set(&mut self, user: Name, password: Password) {
        self.passwords.insert(user, password);
    }

    /// A user who is deleted and added again must not get the old password back.
    pub(super) fn drop_unused(&mut self, broker: &Broker) {
        self.passwords.retain(|user, _| broker.has_password(user) == Some(true));
    }

    pub(super) fn check(
        &self,
        broker: &Broker,
        peer: IpAddr,
        user: &Name,
        given: &[u8],
    ) -> Result<(), LoginRefusal> {
        let is_default = given == GUEST.as_bytes();
        if !is_loopback(peer) && (user.as_str() == GUEST || is_default) {
            return Err(LoginRefusal::GuestFromElsewhere);
        }
        match (broker.has_password(user), self.passwords.get(user)) {
            (None, _) => Err(LoginRefusal::UnknownUser),
            (Some(false), _) => Err(LoginRefusal::PasswordCleared),
            (_, Some(password)) if !password.accepts(given) => Err(LoginRefusal::WrongPassword),
            (_, None) if !is_default => Err(LoginRefusal::NotTheDefaultPassword),
            _ => Ok(()),
        }
    }
}
