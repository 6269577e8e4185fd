//! Accepts connections on a thread of its own, and speaks HTTP on each.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;

use super::{Server, routes};

const MOST_CONNECTIONS: usize = 128;
const MOST_HEADER_BYTES: usize = 8 << 10;
/// For a request's headers, and again for its body.
pub const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// After a failure to accept, as when the process has no file handle left.
const RETRY_AFTER: Duration = Duration::from_millis(100);

pub fn serve(listener: std::net::TcpListener, server: Arc<Server>) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { TcpListener::from_std(listener) })?;
    thread::Builder::new()
        .name("http".into())
        .spawn(move || runtime.block_on(accept(listener, server)))
        .map(drop)
}

async fn accept(listener: TcpListener, server: Arc<Server>) {
    let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(RETRY_AFTER).await;
            continue;
        };
        let server = server.clone();
        tokio::spawn(async move {
            // A tab may close at any moment, which is nothing to report.
            let _ = converse(stream, server).await;
            drop(place);
        });
    }
}

async fn converse(stream: TcpStream, server: Arc<Server>) -> anyhow::Result<()> {
    stream.set_nodelay(true)?;
    let service =
        service_fn(|request| async { Ok::<_, Infallible>(routes::respond(&server, request).await) });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(LONGEST_WAIT).max_buf_size(MOST_HEADER_BYTES);
    Ok(http.serve_connection(TokioIo::new(stream), service).await?)
}
