//! Builds LuaJIT so that compiled loops poll for hooks, which is how a time limit stops them, and with the
//! `pow` of `src/script/pow.h`.

use std::path::Path;
use std::{env, fs};

const FLAG: &str = "-DLUAJIT_ENABLE_CHECKHOOK";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The bundled mods are embedded, and `include_dir!` does not notice new files.
    for path in ["build.rs", "entities", "scripts", "tests/mods", "src/script/runtime", "src/web/page"] {
        println!("cargo:rerun-if-changed={path}");
    }
    // `luajit_src` always starts from scratch, which an edit to a mod should not pay for.
    let out_dir = env::var("OUT_DIR")?;
    let link_lines = Path::new(&out_dir).join(format!("luajit{FLAG}-pow"));
    if !link_lines.exists() {
        // Make runs two folders further down. A relative path has no spaces for it to split.
        fs::write(Path::new(&out_dir).join("pow.h"), include_str!("src/script/pow.h"))?;
        // SAFETY: a build script has one thread. Make reads the first variable, MSVC the second.
        unsafe {
            env::set_var("TARGET_CFLAGS", format!("{FLAG} -include ../../pow.h"));
            env::set_var("CL", FLAG);
        }
        let luajit =
            luajit_src::Build::new().lua52compat(true).debug(false).try_build().map_err(|e| e.to_string())?;
        // GNU ld reads each archive once, and comes to this one before mlua has asked for its symbols.
        let lines =
            luajit.libs().iter().map(|lib| format!("cargo:rustc-link-lib=static:+whole-archive={lib}\n"));
        fs::write(&link_lines, lines.collect::<String>())?;
    }
    println!("cargo:rustc-link-search=native={out_dir}/lib");
    print!("{}", fs::read_to_string(link_lines)?);
    Ok(())
}
