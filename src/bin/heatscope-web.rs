//! The one WebAssembly module of the page and its worker. www/src/heatscope-web.d.ts declares the same exports.

#[cfg(target_arch = "wasm32")]
mod exports {
    use heatscope::web::browser::{self, Host};
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen]
    pub struct Mounted(browser::Mounted);

    #[wasm_bindgen]
    impl Mounted {
        #[wasm_bindgen(constructor)]
        pub fn new(element: &web_sys::Element, host: Host, config: &str) -> Result<Mounted, JsValue> {
            browser::Mounted::new(element, host, config).map(Self)
        }

        pub fn reconfigure(&self, name: &str, config: &str) -> Result<(), JsError> {
            self.0.app.reconfigure(name, config)
        }

        pub fn select(&self, kind: &str, path: &str) {
            self.0.app.select_named(kind, path);
        }

        pub fn produce(&self, name: &str) -> Result<js_sys::Promise, JsError> {
            self.0.app.produce(name)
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
