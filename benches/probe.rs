//! What the benchmark calls, natively and as WebAssembly. It is a program of its own, so the page carries none of it.

use std::rc::Rc;

use heatscope::analysis::{Analysis, Analyzer, Request};
use heatscope::catalog::Catalog;

/// The command line's.
#[cfg(not(target_arch = "wasm32"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

// In a browser, AWS's types are fetched by the page.
#[cfg(not(target_arch = "wasm32"))]
thread_local! {
    static AWS_CATALOG: Rc<heatscope::catalog::AwsCatalog> = heatscope::catalog::AwsCatalog::built_in().into();
}

/// Parses, evaluates, builds the graph and runs every check, with nothing remembered from an earlier run.
fn analyze(text: &str, catalog: Option<&Rc<Catalog>>) -> Analysis {
    let root = String::from("template.yaml");
    let mut analyzer = Analyzer::default();
    analyzer.catalog = catalog.cloned();
    #[cfg(not(target_arch = "wasm32"))]
    AWS_CATALOG.with(|types| analyzer.aws_catalog = types.clone());
    analyzer.files.set(&root, text);
    analyzer.analyze(&Request { root, ..Request::default() })
}

#[cfg(not(target_arch = "wasm32"))]
mod native {
    use std::hint::black_box;
    use std::time::{Duration, Instant};

    use heatscope::layout::{Edge, Node, Options, layout};
    use heatscope::scene::{Composer, ViewOptions};
    use serde_json::{Value, json};

    use super::*;

    fn best_milliseconds<T>(run: impl Fn() -> T) -> f64 {
        let (started, mut times) = (Instant::now(), Vec::new());
        while times.len() < 3 || started.elapsed() < Duration::from_millis(150) {
            let start = Instant::now();
            black_box(run());
            times.push(start.elapsed());
        }
        times.into_iter().min().unwrap_or_default().as_secs_f64() * 1e3
    }

    /// The boxes and edges of the dependency view, and how long they take to lay out.
    fn graph(analysis: &Analysis) -> Value {
        let scene = Composer::default().draft(analysis, &ViewOptions::default());
        let nodes: Vec<Node> = scene.nodes.iter().map(|node| Node::new(node.rect.width, node.rect.height)).collect();
        let edges: Vec<Edge> = scene.edges.iter().map(|edge| Edge { from: edge.from, to: edge.to }).collect();
        json!({
            "names": scene.nodes.iter().map(|node| &node.id).collect::<Vec<_>>(),
            "sizes": nodes.iter().map(|node| [node.width, node.height]).collect::<Vec<_>>(),
            "edges": edges.iter().map(|edge| [edge.from, edge.to]).collect::<Vec<_>>(),
            "nativeMs": best_milliseconds(|| layout(&nodes, &edges, &Options::default())),
        })
    }

    /// Reads a template from standard input, and prints its graphs and native times as JSON. With paths, prints only
    /// the time of each one's analysis.
    pub fn main() -> std::io::Result<()> {
        let catalog = Rc::new(Catalog::built_in());
        let texts = std::env::args().skip(1).map(std::fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
        if !texts.is_empty() {
            let time = |text: &String| best_milliseconds(|| analyze(text, Some(&catalog)));
            println!("{}", Value::from_iter(texts.iter().map(time)));
            return Ok(());
        }
        let text = std::io::read_to_string(std::io::stdin())?;
        let report = json!({
            "analysisMs": best_milliseconds(|| analyze(&text, Some(&catalog))),
            "graph": graph(&analyze(&text, Some(&catalog))),
            "explicitGraph": graph(&analyze(&text, None)),
        });
        println!("{report}");
        Ok(())
    }
}

#[cfg(target_arch = "wasm32")]
mod browser {
    use heatscope::layout::{Edge, Node, Options, layout};
    use wasm_bindgen::prelude::*;

    use super::*;

    #[wasm_bindgen]
    pub struct Probe(Rc<Catalog>);

    #[wasm_bindgen]
    impl Probe {
        #[wasm_bindgen(constructor)]
        pub fn new(catalog: &str) -> Result<Probe, String> {
            Catalog::parse(catalog).map(|catalog| Self(Rc::new(catalog)))
        }

        /// Returns the number of problems.
        pub fn analyze(&self, text: &str) -> usize {
            analyze(text, Some(&self.0)).diagnostics.len()
        }
    }

    /// Takes widths and heights, and pairs of node indices. Returns each box's corner, then for each route the number
    /// of its points and their coordinates.
    #[wasm_bindgen(js_name = layOut)]
    pub fn lay_out(sizes: &[f64], ends: &[usize]) -> Vec<f64> {
        let nodes: Vec<Node> = sizes.chunks(2).map(|size| Node::new(size[0], size[1])).collect();
        let edges: Vec<Edge> = ends.chunks(2).map(|ends| Edge { from: ends[0], to: ends[1] }).collect();
        let result = layout(&nodes, &edges, &Options::default());
        let mut numbers: Vec<f64> = result.boxes.iter().flat_map(|rect| [rect.x, rect.y]).collect();
        for points in result.routes.iter().map(|route| route.points()) {
            numbers.push(points.len() as f64);
            points.iter().for_each(|point| numbers.extend([point.x, point.y]));
        }
        numbers
    }
}

fn main() -> std::io::Result<()> {
    #[cfg(not(target_arch = "wasm32"))]
    native::main()?;
    Ok(())
}
