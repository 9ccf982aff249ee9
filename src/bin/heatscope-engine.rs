//! The worker's WebAssembly module. www/src/heatscope-engine.d.ts declares the same exports.

#[cfg(target_arch = "wasm32")]
mod exports {
    use heatscope::web::browser;
    use heatscope::web::protocol::encode;
    use heatscope::web::protocol::opening::Opening;
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen]
    pub struct Service(browser::WorkerSide);

    #[wasm_bindgen]
    impl Service {
        #[wasm_bindgen(constructor)]
        pub fn new(scope: browser::WorkerScope) -> Self {
            Self(browser::WorkerSide::new(scope))
        }

        pub fn handle(&self, message: &[u8]) {
            self.0.handle(message);
        }
    }

    /// For the build, which ships the result as `opening.bin`.
    #[wasm_bindgen(js_name = recordOpening)]
    pub fn record_opening(catalog: String) -> Vec<u8> {
        encode(&Opening::record(catalog))
    }
}

fn main() {
    #[cfg(target_arch = "wasm32")]
    heatscope::web::browser::report_panics();
}
