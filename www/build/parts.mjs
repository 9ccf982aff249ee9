// The code that is left out of the first download, by its path in Rust. docs/page-internals.md says how to tune it.

/**
 * @typedef {object} Part
 * @property {string} name The part named `core` holds exceptions: code that stays, within a path that goes.
 * @property {string[]} paths Crates, modules, types or functions. The longest that fits a function decides.
 * @property {RegExp} [hint] If the first files match, it is fetched beside the core.
 * @property {boolean} [isRare] It is not fetched with the rest when the user first stirs.
 */

/** @type {(paths: string) => string[]} */
const words = (paths) => paths.trim().split(/\s+/);

/** What tells a log from other text, and reads an error's path in a search. */
const LOG_RECOGNITION = "deployment::error_path deployment::recognise deployment::status::leading_status";

/** @type {Part[]} */
export const ENGINE_PARTS = [
  {
    name: "core",
    paths: words(`cdk::boilerplate::is_boilerplate scenario::probe::Probe::new scenario::solver::Solver::new
      service::advice::environments::Types service::changes::GetTotals stacks::Joins::has_overview stacks::Joins::sources
      trace::boundary::distinct_stacks ${LOG_RECOGNITION}`),
  },

  // What some templates need for their first picture.
  {
    name: "heat",
    hint: /heat_template_version|OS::/,
    paths: words(`catalog::Catalog catalog::formats checks::built_in checks::nested_validation eval::functions::placeholders
      eval::functions::text::replace eval::properties graph::implicit jinja::Jinja::plan jinja::Jinja::render serde_json::value
      service::advice::environments`),
  },
  {
    name: "aws",
    hint: /AWS::/,
    paths: words(`catalog::aws cdk checks::aws eval::functions::aws eval::functions::select::find_in_map expand miniz_oxide::inflate stacks`),
  },
  { name: "sam", hint: /AWS::Serverless::/, paths: words("expand::Expansion::expand_sam expand::globals expand::sam") },
  { name: "loops", hint: /Fn::ForEach/, paths: words("expand::loops::Expander") },
  {
    name: "conditions",
    hint: /[\n"][Cc]onditions"? ?:/,
    paths: words(`analysis::dormant checks::conditional_cycle checks::constant_condition scenario::candidates scenario::probe
      scenario::sample scenario::solver`),
  },
  {
    name: "nesting",
    hint: /type: \S+\.yaml|ResourceGroup|ResourceChain|resource_registry|parameter_defaults/,
    paths: words(`analysis::facades environment::Assignments environment::client_merge environment::entries environment::merge
      eval::groups eval::stack::Stack::group_attribute eval::stack::Stack::member_attribute eval::tree::Tree::nest_template
      template::Template::for_members template::members`),
  },
  {
    name: "functions",
    hint: /\b(map_merge|map_replace|list_concat|repeat|make_url|yaql):/,
    paths: words("eval::functions::collections eval::functions::query eval::functions::repeat eval::functions::url"),
  },
  { name: "digest", hint: /\bdigest:/, paths: words("eval::functions::text::digest md5 sha1 sha2") },
  { name: "yaql", paths: words("eval::yaql") },
  {
    name: "pattern",
    hint: /allowed_pattern|AllowedPattern/,
    paths: words("fancy_regex::Expr::parse_tree fancy_regex::parse pattern regex_lite"),
  },
  {
    name: "regex",
    paths: words("aho_corasick fancy_regex pattern::build pattern::compile pattern::match_with_full_engine regex_automata regex_syntax"),
  },
  {
    name: "faults",
    paths: words(`checks::cycle::describe diagnostic::Diagnostic::suggesting diagnostic::closest eval::stack::Stack::fails_as_written
      template::Template::undeclared`),
  },
  {
    name: "paste",
    paths: words(`paste::clean paste::cleaned paste::diff paste::lines paste::outline service::pasted::ApplyDiff service::pasted::GetCleanText`),
  },
  {
    name: "project",
    paths: words(`dialect::aws::samconfig::read dialect::aws::value_files project::file project::mistakes project::saving serde_yaml
      service::deployments toml_parser`),
  },

  // What the user asks for.
  { name: "views", paths: words("scene::conditions scene::page scene::parameters trace::Tracer trace::boundary trace::local trace::walk") },
  { name: "architecture", paths: words("architecture scene::architecture") },
  { name: "stacks", paths: words("scene::stacks") },
  {
    name: "editing",
    paths: words(`editing explain scenario::lift scene::dependencies::waiting scene::dependencies::why scene::focus
      service::advice::GetChoices service::assist service::explain service::form::LocateSetting service::form::SetNested
      service::navigation::Locate service::navigation::LocateSelection service::navigation::SelectionAt service::picture::Inspect
      service::picture::Search service::problems::ApplyFix service::problems::GetProblems service::project::GetEffect service::renaming`),
  },
  { name: "compare", paths: words("compare service::baseline service::changes") },
  {
    name: "link",
    paths: words(`miniz_oxide::deflate project::file::Deployment::eq project::file::Deployment::record project::file::Deployment::recorded
      service::sharing::MakeLink share`),
  },
  { name: "export", paths: words("export rawzip service::form::export service::sharing service::workspace::archive") },
  {
    name: "deployment",
    isRare: true,
    paths: words("deployment export::timeline scene::deployment scene::model::Scene::show_statuses service::deployment"),
  },
];

/** www/src/runtime.ts fetches `editor`, `panel`, `page` and `link` at once for an app that has one. @type {Part[]} */
export const PAGE_PARTS = [
  { name: "core", paths: words(LOG_RECOGNITION) },
  { name: "editor", paths: words("web::components::drop_zone web::components::editor web::components::editor_bar web::protocol::editor") },
  { name: "panel", paths: words("service::form::GetForm web::components::field web::components::form web::components::widgets::Select") },
  {
    name: "page",
    paths: words(`analysis::Request::deserialize scene::options::ViewOptions::deserialize serde_json::value web::app::App::last_session
      web::app::App::load_saved web::app::App::save::{closure#0} web::app::App::saved_workspaces web::browser::saved web::browser::store
      web::components::history web::components::notices::SaveFailure web::components::top_bar web::folder web::review::versions
      web::state::saved`),
  },
  { name: "tree", paths: words("service::deployments web::components::deployments web::components::file_tree") },
  { name: "link", paths: words("miniz_oxide share::link") },
  {
    name: "files",
    paths: words(`rawzip service::workspace::Workspace::suggested service::workspace::archive service::workspace::import
      web::app::App::add_files web::app::App::apply_diff web::app::App::download_zip web::app::App::import web::app::App::open_arrival
      web::app::App::open_pasted web::app::App::read_record web::app::App::swap_versions web::browser::fetching
      web::components::file_dialogs web::components::saved web::state::session::Session::delete_file`),
  },
  {
    name: "controls",
    paths: words(`explain export::svg::legend scene::emphasis::reached web::app::App::ask_then web::components::advice::Choices
      web::components::advice::alternatives web::components::assist web::components::details web::components::dialog
      web::components::problems web::components::project web::components::scenarios web::picture::canvas::input::Gestures
      web::picture::filters web::picture::legend web::picture::search::Matches web::review::list web::share::contents
      web::share::dialog web::state::session::Session::flip service::explain service::problems::GetProblems service::picture::Search
      service::changes::GetChanges service::project::GetProject service::advice::GetChoices service::sharing::ReadShared`),
  },
  {
    name: "deployment",
    isRare: true,
    paths: words("deployment export::timeline scene::deployment service::deployment web::deployment"),
  },
];
