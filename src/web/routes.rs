//! HTTP: which request goes where, how large it may be, and the headers of every answer.

use std::sync::Arc;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::HeaderValue;
use hyper::http::request::Parts;
use hyper::{Method, Request, Response, StatusCode};
use include_dir::{Dir, include_dir};
use tidemill::Snapshot;

use super::connections::LONGEST_WAIT;
use super::{Server, api};

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/web/page");

const MOST_CALL_BYTES: u64 = 64 << 10;
const MOST_SAVE_BYTES: u64 = 256 << 20;
/// Up to this much of a refused body is skipped, so that its sender gets to read the answer.
const MOST_SKIPPED_BYTES: u64 = 1 << 20;

const TEXT: &str = "text/plain; charset=utf-8";
const JSON: &str = "application/json";
const BYTES: &str = "application/octet-stream";
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// A media type, and the content.
type Answer = Result<(&'static str, Bytes), Refusal>;

struct Refusal(StatusCode, String);

impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(StatusCode::BAD_REQUEST, format!("{:#}", error.into()))
    }
}

pub async fn respond(server: &Arc<Server>, request: Request<Incoming>) -> Response<Full<Bytes>> {
    let (head, mut body) = request.into_parts();
    let (status, media_type, content) = match receive(server.clone(), head, &mut body).await {
        Ok((media_type, content)) => (StatusCode::OK, media_type, content),
        Err(Refusal(status, reason)) => {
            let _ = read(&mut body, MOST_SKIPPED_BYTES).await;
            (status, TEXT, reason.into())
        }
    };
    let mut response = Response::new(Full::new(content));
    *response.status_mut() = status;
    for (name, value) in HEADERS.into_iter().chain([("content-type", media_type)]) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn receive(server: Arc<Server>, head: Parts, body: &mut Incoming) -> Answer {
    let path = server.guard.admit(&head).map_err(|why| Refusal(StatusCode::FORBIDDEN, why.into()))?;
    let body = read(body, if path == "load" { MOST_SAVE_BYTES } else { MOST_CALL_BYTES }).await?;
    // A call may wait for the game.
    tokio::task::spawn_blocking(move || route(&server, head.method, &path, &body)).await?
}

fn route(server: &Server, method: Method, path: &str, body: &[u8]) -> Answer {
    let missing = || Refusal(StatusCode::NOT_FOUND, "there is no such page".into());
    match (method, path) {
        (Method::POST, "api") => {
            let call = serde_json::from_slice(body)?;
            Ok((JSON, serde_json::to_vec(&api::answer(server, call)?)?.into()))
        }
        (Method::POST, "load") => {
            let save = Snapshot::from_bytes(body)?;
            server.replace(server.table().lineup.for_save(&save), Some(save))?;
            Ok((JSON, "null".into()))
        }
        (Method::GET, "save") => {
            Ok((BYTES, server.table().room.read(|game| game.capture())??.to_bytes().into()))
        }
        (Method::GET, "replay") => {
            let mut bytes = Vec::new();
            server.table().room.replay()?.ok_or_else(missing)?.write(&mut bytes)?;
            Ok((BYTES, bytes.into()))
        }
        (Method::GET, path) => {
            let name = if path.is_empty() { "index.html" } else { path };
            Ok((media_type(name), PAGE.get_file(name).ok_or_else(missing)?.contents().into()))
        }
        _ => Err(missing()),
    }
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => BYTES,
    }
}

async fn read(body: &mut Incoming, most: u64) -> Result<Bytes, Refusal> {
    let too_large = || {
        let reason = format!("the request is larger than the limit of {}", indicatif::BinaryBytes(most));
        Refusal(StatusCode::PAYLOAD_TOO_LARGE, reason)
    };
    if body.size_hint().lower() > most {
        return Err(too_large());
    }
    match tokio::time::timeout(LONGEST_WAIT, Limited::new(body, most as usize).collect()).await? {
        Ok(parts) => Ok(parts.to_bytes()),
        Err(error) if error.is::<LengthLimitError>() => Err(too_large()),
        Err(error) => Err(Refusal(StatusCode::BAD_REQUEST, error.to_string())),
    }
}
