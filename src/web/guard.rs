//! Keeps other web sites, and other users of the machine, away from the game.

use constant_time_eq::constant_time_eq;
use hyper::header::{HOST, ORIGIN};
use hyper::http::request::Parts;
use uuid::Uuid;

pub struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> Self {
        Self { port, token: Uuid::new_v4().simple().to_string() }
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// The request's path after the token, or why it is refused.
    pub fn admit(&self, request: &Parts) -> Result<String, &'static str> {
        let headers = &request.headers;
        // A site whose name was pointed at 127.0.0.1 still sends that name.
        let host = headers.get(HOST).and_then(|host| host.to_str().ok()).filter(|host| self.is_own(host));
        let origin = format!("http://{}", host.ok_or("this server answers only to 127.0.0.1 and localhost")?);
        if headers.get_all(ORIGIN).iter().any(|given| *given != *origin) {
            return Err("this server answers only to its own page");
        }
        let path = request.uri.path().trim_start_matches('/').split_once('/');
        path.filter(|(token, _)| constant_time_eq(token.as_bytes(), self.token.as_bytes()))
            .map(|(_, rest)| rest.to_owned())
            .ok_or("open the whole address that `tidemill play` printed; each run has a new one")
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && port.parse() == Ok(self.port)
    }
}
