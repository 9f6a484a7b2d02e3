//! The `setwise` command: arguments, files, threads and a progress bar around the engine.

mod exports;
mod folder;
mod results;
mod terminal;

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Args, Parser, Subcommand};
use setwise_data::Setting;
use setwise_engine::{Recipe, Session, catalog};
use setwise_report::{Error, Note, Result};
use terminal::Terminal;

const EXAMPLE: &str = r#"A recipe is a JSON file. This one scores every sample and compares two groups:

  {
    "inputs": { "expression": "expression.tsv", "samples": "samples.tsv", "sets": ["builtin:hallmark"] },
    "design": { "variable": "tissue", "test": "tumour", "reference": "normal" },
    "analysis": { "method": "gsva" }
  }

Paths are relative to the recipe. `setwise methods` lists the methods, and `setwise methods gsva` the options of one."#;

/// Gene set analysis: which pathways are active in each sample, which differ between groups, and whether to trust that.
#[derive(Parser)]
#[command(version, after_help = EXAMPLE)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a recipe, and write its tables, its figures, a report and the completed recipe to a folder
    #[command(after_help = EXAMPLE)]
    Run(Run),
    /// List the methods, or the options of one
    Methods {
        /// The method whose options to list
        name: Option<String>,
    },
    /// Print the JSON Schema of recipes and of every method's options
    Schema,
}

#[derive(Args)]
struct Run {
    /// The recipe, a JSON file
    recipe: PathBuf,
    /// The folder for the results. An earlier result in it is replaced unless it was edited; no other file is ever touched
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// How many threads to use; the results do not depend on it [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    exports: exports::Options,
}

fn main() -> ExitCode {
    let output = match Cli::parse().command {
        Command::Run(arguments) => run(&arguments),
        Command::Methods { name } => describe_methods(name.as_deref()),
        Command::Schema => Ok(format!("{:#}", catalog())),
    };
    // A closed pipe is the reader's choice, and no failure.
    match output {
        Ok(text) => drop(writeln!(io::stdout(), "{text}")),
        Err(error) => {
            let _ = writeln!(io::stderr(), "Error: {error}{}", Setting::recipe_hints(&error.to_string()));
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

/// Runs the recipe, and returns its finding.
fn run(arguments: &Run) -> Result<String> {
    let text = fs::read(&arguments.recipe).map_err(|error| unreadable(&arguments.recipe, &error))?;
    let recipe = Recipe::from_json(&String::from_utf8_lossy(&text));
    let recipe = recipe.map_err(|error| error.in_file(&arguments.recipe.to_string_lossy()))?;
    let terminal =
        Terminal::new(arguments.recipe.parent().unwrap_or(Path::new("")), arguments.threads.unwrap_or(0).into())?;
    let inputs: Vec<PathBuf> = recipe.file_names().map(|name| terminal.path(name)).collect();
    let mut folder = folder::Folder::open(&arguments.out, &inputs)?;
    #[cfg(unix)]
    folder.tidy_on_interruption()?;

    let exports = exports::Exports::start(&arguments.exports, recipe.file_names(), &terminal);
    let outcome = pollster::block_on(Session::default().run(&terminal, recipe));
    terminal.finish();
    let outcome = outcome?;
    tell(&outcome.report.notes);
    tell(&exports.write(&outcome, &terminal, &mut folder)?);
    results::write(&outcome, &terminal, &mut folder)?;
    folder.commit()?;
    Ok(outcome.report.summary.clone())
}

fn tell(notes: &[Note]) {
    for note in notes {
        let _ = writeln!(io::stderr(), "{note}{}", Setting::recipe_hints(&note.text));
    }
}

fn describe_methods(name: Option<&str>) -> Result<String> {
    let catalog = catalog();
    let mut methods = catalog["methods"].as_array().into_iter().flatten();
    let text = |value: &serde_json::Value| value.as_str().unwrap_or_default().replace('\n', " ");
    let Some(name) = name else {
        return Ok(methods
            .map(|method| format!("{:16} {}", text(&method["name"]), text(&method["question"])))
            .collect::<Vec<_>>()
            .join("\n"));
    };
    let method = methods.find(|method| method["name"] == name);
    let method =
        method.ok_or_else(|| Error::new(format!("Unknown method {name:?}."), "`setwise methods` lists them."))?;
    let options = method["options"]["properties"].as_object().into_iter().flatten();
    let options = options.map(|(name, option)| {
        format!("\n\n  {name} (default {})\n      {}", option["default"], text(&option["description"]))
    });
    Ok(format!("{}: {}{}", text(&method["title"]), text(&method["question"]), options.collect::<String>()))
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    let remedy = "Check the path: those in a recipe are relative to the recipe.";
    Error::new(format!("The file cannot be read: {error}."), remedy).in_file(&path.to_string_lossy())
}
