//! The page's WebAssembly module. www/src/heatscope-web.d.ts declares the same exports.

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
}

fn main() {
    #[cfg(target_arch = "wasm32")]
    heatscope::web::browser::report_panics();
}
