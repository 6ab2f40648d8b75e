//! Which HTTP requests are answered. Another site in the user's browser must neither read nor drive the broker.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::{Password, is_loopback};

/// What the gate reads of a request. A header that it lacks is `None`.
#[derive(Clone, Copy, Debug)]
pub struct Visit<'a> {
    pub peer: IpAddr,
    pub host: Option<&'a str>,
    pub origin: Option<&'a str>,
    /// It comes from the page's address, or from the cookie that was set for that.
    pub token: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GateRefusal {
    /// Whoever owns a name can point it at this machine, and their page would then count as ours.
    ForeignHost,
    ForeignOrigin,
    NoToken,
}

pub struct Gate {
    /// This is the name or the address that the server was told to listen on.
    host: String,
    token: Password,
}

impl Gate {
    pub fn new(host: &str, token: &str) -> Self {
        Self { host: host.to_owned(), token: Password::new(token) }
    }

    pub fn admit(&self, visit: Visit) -> Result<(), GateRefusal> {
        let host = visit.host.filter(|host| self.is_ours(host)).ok_or(GateRefusal::ForeignHost)?;
        // A browser names the origin of every WebSocket, so one without it is some program's.
        if visit.origin.is_some_and(|origin| !origin.eq_ignore_ascii_case(&format!("http://{host}"))) {
            return Err(GateRefusal::ForeignOrigin);
        }
        let is_trusted = is_loopback(visit.peer) || visit.token.is_some_and(|token| self.is_token(token));
        if is_trusted { Ok(()) } else { Err(GateRefusal::NoToken) }
    }

    pub fn is_token(&self, text: &str) -> bool {
        self.token.accepts(text.as_bytes())
    }

    /// Any port will do, since a tunnel or a container may have changed it.
    fn is_ours(&self, host: &str) -> bool {
        let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
        let name = with_port.map_or(host, |(name, _)| name);
        let in_brackets = name.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
        name.parse::<Ipv4Addr>().is_ok()
            || in_brackets.is_some_and(|address| address.parse::<Ipv6Addr>().is_ok())
            || ["localhost", &self.host].iter().any(|ours| ours.eq_ignore_ascii_case(name))
    }
}
