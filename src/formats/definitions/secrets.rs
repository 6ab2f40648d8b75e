//! Taking passwords out of text that is kept.

use serde_json::Value as Json;

const REMOVED: &str = "REMOVED";

/// How the name of a field or a setting that holds a secret ends.
const SECRET_NAMES: [&str; 12] = [
    "password",
    "passwordhash",
    "passwd",
    "passphrase",
    "pwd",
    "secret",
    "secretkey",
    "accesskey",
    "apikey",
    "credentials",
    "accesstoken",
    "authtoken",
];

/// Tells whether it found anything.
pub(super) fn redact(json: &mut Json) -> bool {
    let mut found = false;
    match json {
        Json::String(text) => {
            let clean = redacted(text);
            found = clean != *text;
            *text = clean;
        }
        Json::Array(items) => items.iter_mut().for_each(|item| found |= redact(item)),
        Json::Object(fields) => {
            for (name, mut value) in std::mem::take(fields) {
                if names_a_secret(&name) && !value.is_boolean() && !value.is_null() && value != REMOVED {
                    (value, found) = (REMOVED.into(), true);
                }
                let clean = redacted(&name);
                found |= redact(&mut value) || clean != name;
                fields.insert(clean, value);
            }
        }
        _ => {}
    }
    found
}

pub(super) fn redacted(text: &str) -> String {
    without_secret_settings(&without_logins(text))
}

/// Prose can give a password away in any form, so it is enough that it speaks of one.
pub(super) fn may_tell_a_secret(prose: &str) -> bool {
    let letters = prose.to_lowercase().replace(['-', '_', ' '], "");
    SECRET_NAMES.iter().chain(&["token", "密码", "口令", "密钥"]).any(|name| letters.contains(name))
}

fn names_a_secret(name: &str) -> bool {
    let backwards = || name.bytes().rev().filter(|it| !b"-_ ".contains(it)).map(|it| it.to_ascii_lowercase());
    SECRET_NAMES.iter().any(|secret| backwards().take(secret.len()).eq(secret.bytes().rev()))
}

/// `amqp://user:password@host` becomes `amqp://host`. People leave `/`, `@` and spaces unescaped in
/// passwords, so the last `@` counts.
fn without_logins(text: &str) -> String {
    let mut pieces = text.split("://");
    let start = pieces.next();
    let rest = pieces.map(|piece| piece.rsplit_once('@').map_or(piece, |(_, host)| host));
    start.into_iter().chain(rest).collect::<Vec<_>>().join("://")
}

/// As in `?password=…` or `;Pwd=…`.
fn without_secret_settings(text: &str) -> String {
    let mut clean = String::new();
    for setting in text.split_inclusive(['&', ';']) {
        let mut starts = setting.split_inclusive('=').scan(0, |end, piece| {
            *end += piece.len();
            Some((*end, piece.strip_suffix('=')?))
        });
        match starts.find(|(_, name)| names_a_secret(name)) {
            Some((value, _)) => clean.extend([
                &setting[..value],
                REMOVED,
                &setting[setting.trim_end_matches(['&', ';']).len()..],
            ]),
            None => clean += setting,
        }
    }
    clean
}
