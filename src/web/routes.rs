//! HTTP: which request goes where, how large it may be, and the headers of every answer.

use std::io::Read;

use include_dir::{Dir, include_dir};
use oxhttp::model::header::CONNECTION;
use oxhttp::model::{Body, HeaderValue, Method, Request, Response, StatusCode};
use tidemill::Snapshot;

use super::{Server, api};

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/web/page");

const MOST_CALL_BYTES: u64 = 64 << 10;
const MOST_SAVE_BYTES: u64 = 256 << 20;
/// Up to this much of a refused body is skipped, so that its sender gets to read the answer.
const MOST_SKIPPED_BYTES: u64 = 4 << 20;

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

struct Refusal(StatusCode, String);

impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(StatusCode::BAD_REQUEST, format!("{:#}", error.into()))
    }
}

pub fn respond(server: &Server, request: &mut Request<Body>) -> Response<Body> {
    let (status, media_type, body) = match route(server, request) {
        Ok((media_type, body)) => (StatusCode::OK, media_type, body),
        Err(Refusal(status, reason)) => {
            hang_up_if_large(request);
            (status, TEXT, reason.into())
        }
    };
    let mut response = Response::new(body);
    *response.status_mut() = status;
    for (name, value) in HEADERS.into_iter().chain([("content-type", media_type)]) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn route(server: &Server, request: &mut Request<Body>) -> Result<(&'static str, Body), Refusal> {
    let path = server.guard.admit(request).map_err(|why| Refusal(StatusCode::FORBIDDEN, why.into()))?;
    let missing = || Refusal(StatusCode::NOT_FOUND, "there is no such page".into());
    match (request.method().clone(), path.as_str()) {
        (Method::POST, "api") => {
            let call = serde_json::from_slice(&read(request, MOST_CALL_BYTES)?)?;
            Ok((JSON, serde_json::to_vec(&api::answer(server, call)?)?.into()))
        }
        (Method::POST, "load") => {
            let save = Snapshot::from_bytes(&read(request, MOST_SAVE_BYTES)?)?;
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

fn read(request: &mut Request<Body>, most: u64) -> Result<Vec<u8>, Refusal> {
    let (body, mut bytes) = (request.body_mut(), Vec::new());
    if body.len().is_some_and(|length| length > most)
        || body.take(most + 1).read_to_end(&mut bytes)? as u64 > most
    {
        let reason = format!("the request is larger than the limit of {}", indicatif::BinaryBytes(most));
        return Err(Refusal(StatusCode::PAYLOAD_TOO_LARGE, reason));
    }
    Ok(bytes)
}

/// The library would otherwise read the body to its end before it answers.
fn hang_up_if_large(request: &mut Request<Body>) {
    if request.body().len().is_none_or(|length| length > MOST_SKIPPED_BYTES) {
        *request.body_mut() = Body::empty();
        request.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    }
}
