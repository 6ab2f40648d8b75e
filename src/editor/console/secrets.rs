//! A server's passwords are real ones, so they are kept out of the transcript and the history.

const TAKE_A_PASSWORD: [&str; 3] = ["add_user", "change_password", "authenticate_user"];
pub(super) const HIDDEN: &str = "********";

/// Returns the line up to and with the user's name, if what follows may be a password.
pub(super) fn before_password(line: &str) -> Option<String> {
    // A line with an open quote is no command, and has a password all the same.
    let words = shlex::split(line).unwrap_or_else(|| line.split_whitespace().map(String::from).collect());
    let command = words.iter().position(|word| is_like_one_that_takes_a_password(word))?;
    let user = command + 1 + words[command + 1..].iter().position(|word| !word.starts_with('-'))?;
    let is_plain = |word: &str| !word.is_empty() && !word.contains([' ', '"', '\'', '\\', '#', ';', '&']);
    let mut start = String::new();
    for word in &words[..=user] {
        start +=
            &if is_plain(word) { format!("{word} ") } else { format!("'{}' ", word.replace('\'', r"'\''")) };
    }
    (words.len() > user + 1).then_some(start)
}

/// A slip in the command's name must not give the password away.
fn is_like_one_that_takes_a_password(word: &str) -> bool {
    TAKE_A_PASSWORD.iter().any(|name| strsim::osa_distance(&word.to_lowercase(), name) <= 2)
}
