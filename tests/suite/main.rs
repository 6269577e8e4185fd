//! Every integration test, in one binary to keep linking short.

mod bundled;
mod patterns;
mod support;
