//! What the user can do in the sandbox, and what comes of it.

use super::{Addition, Insets, NoLink, Pixel, Selection, Target};
use crate::{
    amqp::{Name, TooLong},
    editor::{Command, live::SocketEvent},
    picture::{Kind, LinkId, Point},
    sim::{NodeId, Problem, Prose, Scenario, Step, Timeline},
};

#[derive(Clone, Debug)]
pub enum Gesture {
    /// An edit among these is tried first, and can be undone.
    Run(Command),
    /// Replaces all the work.
    Open(Box<Timeline>),
    /// Replaces the design, as one change that Undo takes back.
    Replace(Box<Scenario>),

    Add(Kind),
    /// Adds a node or a note, at a place or wherever there is room, and links another node to it.
    Create {
        what: Addition,
        at: Option<Point>,
        from: Option<NodeId>,
    },
    /// Something from the palette is over this pixel, or is no longer over the canvas.
    Carry(Option<(Addition, Pixel)>),
    /// Adds a producer or a consumer that is linked to this exchange or queue.
    Attach(Kind, NodeId),
    /// Chooses the virtual host that new nodes go to.
    UseVhost(Name),
    Duplicate,
    /// The page puts [`super::Sandbox::fragment`] on the clipboard before these two.
    Copy,
    Cut,
    Paste(Box<Scenario>, Option<Point>),
    Delete,
    Nudge(Point),
    Arrange,
    Undo,
    Redo,
    /// Consents to the [`super::Proposal`].
    Confirm,
    /// Gives up whatever is under way or, with nothing under way, the selection, and then the focus.
    Cancel,

    /// Opens a field on the target or, with none, on what is selected.
    StartTyping(Option<Target>),
    /// The field now holds this text.
    Type(String),
    /// The user has left the field of a name or a key.
    Commit(String),
    /// The same by Enter, after which the next field may open.
    CommitAndGoOn(String),
    CommitNote(Prose),
    StopTyping,

    /// Opens the menu of the target or, with none, of what is selected.
    OpenMenu(Option<Target>, Option<Pixel>),
    /// Opens the menu of the nodes that can be made there, and linked to this one.
    OfferNodes(Option<NodeId>, Option<Pixel>),
    CloseMenu,
    /// The page could not do what was asked.
    Refuse(GestureRefusal),

    Select(Selection),
    SelectNote(usize),
    ToggleNote(usize),
    VisitNote(usize),
    SelectAll,
    /// Opens or closes the broker's settings.
    ShowBroker(bool),
    /// Opens or closes the rest of the message that Send sends.
    ShowPublishForm(bool),
    /// Adds the node to the selection, or takes it out.
    Toggle(NodeId),
    /// Selects the node and brings it into view.
    Reveal(NodeId),
    RevealLink(LinkId),
    /// Selects this and brings it into view, but leaves the keyboard's focus where it is.
    Show(Selection),
    /// The keyboard has come to the node.
    Visit(NodeId),
    StartLink(NodeId),
    Link(NodeId, NodeId),

    Press {
        target: Target,
        at: Pixel,
        extends: bool,
    },
    PointAt(Pixel),
    Release,
    /// The page or a second finger has taken over, so the drag comes to nothing.
    LetGo,

    Resize(Pixel),
    /// Something that floats over the canvas has come, gone or changed its size.
    Cover(Insets),
    /// The user opens, closes or resizes the bottom panel.
    MovePanel,
    Pan(Pixel),
    /// Zooms around this pixel, or around the middle.
    Zoom(f64, Option<Pixel>),
    /// Two fingers have moved from the first pair of pixels to the second.
    Pinch([Pixel; 2], [Pixel; 2]),
    Fit,
    /// Shows only this virtual host, or all.
    ShowVhost(Option<Name>),
    /// Shows only what is upstream and downstream of the node, or goes back.
    Focus(Option<NodeId>),
    /// Shows only the part that this node belongs to.
    ShowPart(NodeId),
    /// Goes back to the list of parts, or to the whole picture if that can be read.
    ShowOverview,
    /// Draws the connections and their channels, or stops doing so.
    ShowConnections(bool),
    /// Draws even a large picture in full, so that it can be exported.
    DrawAll(bool),
    /// This has happened on the socket to a server, at this time of day.
    Hear(SocketEvent, f64),
}

impl Gesture {
    /// What it means where nothing can be changed: a node is picked or let go, and the rest only looks.
    pub(super) fn for_a_recording(self) -> Option<Self> {
        Some(match self {
            Self::Press { target: Target::Node(node) | Target::Port(node), at, .. } => {
                Self::Press { target: Target::Choice(node), at, extends: false }
            }
            Self::Select(selection) => Self::Toggle(selection.nodes().first()?.clone()),
            Self::Press { at, .. } => Self::Press { target: Target::Background, at, extends: false },
            Self::Run(Command::Act(_)) => return None,
            Self::Run(_) | Self::Toggle(_) | Self::Visit(_) | Self::PointAt(_) | Self::Release => self,
            Self::Resize(_) | Self::Pan(_) | Self::Zoom(..) | Self::Fit | Self::Arrange => self,
            Self::LetGo | Self::Pinch(..) | Self::Cover(_) | Self::ShowConnections(_) => self,
            Self::VisitNote(_) | Self::MovePanel => self,
            _ => return None,
        })
    }
}

/// How much of the screen a gesture has left out of date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stale {
    Nothing,
    Viewport,
    /// What lies over the picture, such as a link in hand.
    Overlay,
    All,
}

/// Why the last gesture did nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum GestureRefusal {
    NoLink(NoLink),
    Refused(Problem),
    TooLong(TooLong),
    NoClipboard,
    NothingToPaste,
    /// The step at which it would.
    BrokerRefuses(Box<Step>),
    /// The exchange is drawn only because something names it.
    OnlyMentioned,
    /// It is drawn only because the import report has it.
    LeftOut,
}
