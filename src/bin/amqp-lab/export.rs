//! `amqp-lab export`.

use std::{path::Path, process::ExitCode};

use amqp_lab::{
    formats::{code::Target, definitions},
    text,
};
use clap::ValueEnum;

use crate::io::{self, Console, Outcome};

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// A definitions.json for RabbitMQ to import
    Definitions,
    /// A program that uses pika
    Python,
    /// A program that uses amqp-client
    Java,
    /// A program that uses amqplib
    Node,
}

pub fn print(source: &Path, format: Format, console: &mut Console) -> Outcome {
    let (scenario, language) = (io::open(source)?, console.language);
    let program = |target| text::code::program(&scenario, target, language).to_string();
    let export = match format {
        Format::Definitions => definitions::write(&scenario),
        Format::Python => program(Target::Python),
        Format::Java => program(Target::Java),
        Format::Node => program(Target::Node),
    };
    console.print(export.trim_end())?;
    Ok(ExitCode::SUCCESS)
}
