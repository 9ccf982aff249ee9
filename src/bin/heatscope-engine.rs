//! The worker's WebAssembly module. www/src/heatscope-engine.d.ts declares the same exports.

#[cfg(target_arch = "wasm32")]
mod exports {
    use heatscope::web::browser;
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
}

fn main() {
    #[cfg(target_arch = "wasm32")]
    heatscope::web::browser::report_panics();
}
