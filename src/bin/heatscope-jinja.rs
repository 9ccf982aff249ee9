//! The Jinja renderer, as a WebAssembly module that the worker loads only for a TripleO tree.

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn render(job: &[u8]) -> Vec<u8> {
    use heatscope::web::protocol::{decode, encode};
    encode(&heatscope::internals::render_jinja(&decode(job)))
}

fn main() {}
