//! Which HTTP requests are answered. Another site in the user's browser must neither read nor drive the broker.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::{Password, is_loopback};

const TOKEN_PARAMETER: &str = "token=";

/// What the gate reads of a request. A header that it lacks is `None`.
#[derive(Clone, Copy, Debug)]
pub struct Visit<'a> {
    pub peer: IpAddr,
    pub path: &'a str,
    pub query: Option<&'a str>,
    pub host: Option<&'a str>,
    pub origin: Option<&'a str>,
    pub cookies: Option<&'a str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Admission {
    Granted,
    /// The token moves from the address to a cookie, so that the page's other requests have it and no shared link does.
    Redirected {
        address: String,
        cookie: String,
    },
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
    /// A browser sends a host's cookies to all its ports, so the cookie is named after the port.
    cookie_prefix: String,
}

impl Gate {
    pub fn new(host: &str, port: u16, token: &str) -> Self {
        Self {
            host: host.to_owned(),
            token: Password::new(token),
            cookie_prefix: format!("amqp-lab-{port}="),
        }
    }

    pub fn admit(&self, visit: Visit) -> Result<Admission, GateRefusal> {
        let host = visit.host.filter(|host| self.is_ours(host)).ok_or(GateRefusal::ForeignHost)?;
        // A browser names the origin of every WebSocket, so one without it is some program's.
        if visit.origin.is_some_and(|origin| !origin.eq_ignore_ascii_case(&format!("http://{host}"))) {
            return Err(GateRefusal::ForeignOrigin);
        }
        let in_address = self.find_token(visit.query, '&', TOKEN_PARAMETER);
        match in_address.or_else(|| self.find_token(visit.cookies, ';', &self.cookie_prefix)) {
            Some(token) if in_address.is_some() && visit.path == "/" => Ok(self.redirect(visit, token)),
            None if !is_loopback(visit.peer) => Err(GateRefusal::NoToken),
            _ => Ok(Admission::Granted),
        }
    }

    fn find_token<'a>(&self, list: Option<&'a str>, separator: char, prefix: &str) -> Option<&'a str> {
        let mut values = list?.split(separator).filter_map(|item| item.trim().strip_prefix(prefix));
        values.find(|value| self.token.accepts(value.as_bytes()))
    }

    fn redirect(&self, visit: Visit, token: &str) -> Admission {
        let parameters = visit.query.into_iter().flat_map(|query| query.split('&'));
        let rest: Vec<_> = parameters.filter(|parameter| !parameter.starts_with(TOKEN_PARAMETER)).collect();
        Admission::Redirected {
            address: if rest.is_empty() { "/".into() } else { format!("/?{}", rest.join("&")) },
            cookie: format!("{}{token}; HttpOnly; SameSite=Lax", self.cookie_prefix),
        }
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
