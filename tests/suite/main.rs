//! Every integration test, in one binary to keep linking short.

mod bundled;
#[cfg(feature = "cli")]
mod cli;
mod patterns;
mod support;
