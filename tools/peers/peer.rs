//! Runs a peer library on the same build of LuaJIT as the kernel.

use std::path::Path;

use tidemill::mlua::{Function, Lua, MultiValue, Value};

use crate::runner::Runner;

/// With the default limits, a big game keeps losing its compiled code.
const JIT_OPTIONS: [&str; 4] = ["maxtrace=16000", "maxmcode=65536", "sizemcode=1024", "hotexit=200"];

pub struct Peer {
    /// Each part's tick and checksum functions.
    parts: Vec<(Function, Function)>,
    library: Value,
    lua: Lua,
}

impl Peer {
    pub fn new(library: &Path) -> Self {
        let source = std::fs::read(library).unwrap_or_else(|error| panic!("{}: {error}", library.display()));
        // SAFETY: the peers need the `debug` and `jit` libraries, and the user chose their code.
        let lua = unsafe { Lua::unsafe_new() };
        let options: MultiValue = JIT_OPTIONS.map(|option| lua.pack(option).unwrap()).into_iter().collect();
        lua.globals()
            .get::<tidemill::mlua::Table>("jit")
            .and_then(|jit| {
                jit.get::<tidemill::mlua::Table>("opt")?.get::<Function>("start")?.call::<()>(options)
            })
            .unwrap();
        Self { parts: Vec::new(), library: lua.load(source).eval().unwrap(), lua }
    }

    /// Runs a chunk that takes the library and `args`, and returns a tick and a checksum function.
    pub fn with(mut self, chunk: &str, args: impl tidemill::mlua::IntoLuaMulti) -> Self {
        self.parts.push(self.lua.load(chunk).call((&self.library, args)).unwrap());
        self
    }
}

impl Runner for Peer {
    fn tick(&mut self) {
        self.parts.iter().for_each(|(tick, _)| tick.call::<()>(()).unwrap());
    }

    fn checksum(&mut self) -> f64 {
        self.parts.iter().map(|(_, checksum)| checksum.call::<f64>(()).unwrap()).sum()
    }
}
