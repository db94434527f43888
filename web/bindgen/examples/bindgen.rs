//! Writes the JavaScript that calls the engine.
//!
//! The `wasm-bindgen` program must be the very version of the crate that the engine uses. Running
//! its library from this workspace lets one lock file fix both, with nothing to install.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        bail!("usage: bindgen MODULE.wasm FOLDER");
    };

    Bindgen::new()
        .input_path(module)
        .out_name("engine")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate(folder)
}
