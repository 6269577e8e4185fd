//! The runtime's stoppable string patterns agree with LuaJIT's own.

use mlua::{Error, HookTriggers, Lua};

#[test]
fn patterns_match_as_the_native_ones_do_and_can_be_stopped() {
    let lua = Lua::new();
    let stop_after = lua.create_function(|lua, instructions| {
        lua.set_hook(HookTriggers::new().every_nth_instruction(instructions), |lua, _| {
            lua.remove_hook();
            Err(Error::runtime("stopped"))
        })
    });
    let checks = lua.load(include_str!("../lua/patterns.lua")).set_name("=tests/lua/patterns.lua");
    checks.call::<()>(("src/script/runtime/sandbox", stop_after.unwrap())).unwrap();
}
