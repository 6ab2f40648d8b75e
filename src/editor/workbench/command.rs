//! What the user can ask of a workbench, and what it says in return.

use crate::{
    amqp::{Address, MessageId, Name, Properties},
    editor::Experiment,
    picture::ColourBy,
    sim::{Action, Draft, Edit, NodeId, Problem},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Step,
    Back,
    PlayOrPause,
    /// Plays without waiting, until the run rests or the user pauses it.
    RunToTheEnd,
    Seek(u64),
    /// To the end of a recording, with all that is on its way landed.
    Skip,
    SetSpeed(f64),
    /// Clears messages and time, and keeps the topology and settings.
    Reset,
    RestoreExample,
    /// Plays one of the things to try, on the example as it came.
    ShowMe(Experiment),
    /// Goes back to the user's own design, which Show me has set aside.
    RestoreOwnDesign,

    Send,
    SendBatch,
    SetKey(String),
    SetBody(String),
    SetProperties(Box<Properties>),
    SetProducer(Name),
    SetExchange(Address),
    /// Fills the form with the chosen producer's sample of this index.
    UseSample(usize),
    /// Fills the whole form, properties too.
    SetDraft(Box<Draft>),

    Act(Action),
    /// Gives a server this user's password, which no action holds.
    SetPassword(Name, Name),
    /// Shows what edits that are being typed would do, without making them.
    Preview(Vec<Edit>),
    Pick(Option<MessageId>),
    ColourBy(ColourBy),
    /// Opens the card on a node, or closes it.
    Examine(Option<NodeId>),
    /// Takes a real program's latest error out of view.
    DismissError,
    /// For an audience, whom the route preview would tell the answer.
    Present(bool),
}

impl From<Vec<Edit>> for Command {
    fn from(edits: Vec<Edit>) -> Self {
        Self::Act(Action::Edit(edits))
    }
}

impl From<Edit> for Command {
    fn from(edit: Edit) -> Self {
        vec![edit].into()
    }
}

/// Something about the last command that the narration does not say.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    FutureDiscarded {
        steps: u64,
    },
    /// Among the steps that were discarded were edits, which still hold.
    LaterEditsKept,
    /// What was done in the past took back one of the later edits.
    LaterEditUndone,
    /// The run is held, so what was sent waits for Play or Step.
    Held,
    /// Send has no producer to ask. Nor have Step and Play, when they have nothing else to show.
    NobodyToSend,
    /// A recording has no more steps.
    NoMoreToWatch,
    Refused(Problem),
    /// Reset has gone to the start of a live run's history, and has left the broker alone.
    OnlyRewound,
    /// The page could not keep up with a server, and has started again from its present.
    SkippedAhead,
    /// The server is back, without what it held.
    NewBroker,
    NoServer,
}
