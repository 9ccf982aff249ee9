//! The one WebAssembly module of the page and its worker. www/src/heatscope-web.d.ts declares the same exports.

#[cfg(target_arch = "wasm32")]
mod exports {
    use heatscope::web::browser::{self, Host};
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen]
    pub struct Mounted(#[expect(dead_code, reason = "dropping it unmounts")] browser::Mounted);

    #[wasm_bindgen]
    impl Mounted {
        #[wasm_bindgen(constructor)]
        pub fn new(element: &web_sys::Element, host: Host, config: &str) -> Result<Mounted, JsValue> {
            browser::Mounted::new(element, host, config).map(Self)
        }
    }

    #[wasm_bindgen]
    pub struct Service(browser::Service);

    #[wasm_bindgen]
    impl Service {
        #[wasm_bindgen(constructor)]
        pub fn new(scope: browser::WorkerScope) -> Self {
            Self(browser::Service::new(scope))
        }

        pub fn handle(&self, message: &[u8]) {
            self.0.handle(message);
        }
    }
}

fn main() {
    #[cfg(target_arch = "wasm32")]
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
}
