//! A running sandbox on the page. The sandbox screen, the embedded view and the lessons arrange its parts.

use std::{cell::RefCell, ops::Deref, rc::Rc};

use by_address::ByAddress;
use yew::{html::ImplicitClone, prelude::*};

use super::{
    bottom_panel::{self, BottomPanel, TabDefinition},
    canvas::Canvas,
    fault_report::FaultReport,
    overview, prompts, scope,
    tools::{self, Tools},
};
use crate::{
    amqp::{Address, Name},
    editor::{
        Command,
        sandbox::{Gesture, Sandbox, Stale},
    },
    formats::run_link,
    sim::NodeId,
    text::Language,
    ui::{
        live::Socket,
        modes, node_card, preferences, stage,
        workbench::{RunLoop, View},
    },
};

/// What each part of the screen is drawn from.
pub struct SandboxView<'a> {
    view: View<'a>,
    pub sandbox: &'a Sandbox,
    /// A part that is a component takes this, since it outlives the borrow.
    pub handle: &'a Handle,
}

impl<'a> Deref for SandboxView<'a> {
    type Target = View<'a>;

    fn deref(&self) -> &View<'a> {
        &self.view
    }
}

impl SandboxView<'_> {
    /// A handler that makes the gesture, whatever the event.
    pub fn make<E: 'static>(&self, gesture: Gesture) -> Callback<E> {
        self.handle.gesture.reform(move |_| gesture.clone())
    }
}

/// The sandbox as a property of a component, which is then drawn again whenever the sandbox changes.
#[derive(Clone)]
pub struct Handle {
    /// The sandbox is only read here. It changes through gestures.
    pub sandbox: Rc<RefCell<Sandbox>>,
    pub gesture: Callback<Gesture>,
    pub language: Language,
    pub tab_state: Rc<bottom_panel::TabState>,
    /// This counts the gestures that have changed something.
    pub gestures: u64,
    revision: u64,
}

impl Handle {
    pub fn selected_queues(&self) -> Vec<Address> {
        let queue = |node: &NodeId| if let NodeId::Queue(queue) = node { Some(queue.clone()) } else { None };
        self.sandbox.borrow().selection().nodes().iter().filter_map(queue).collect()
    }

    /// Makes a link to the run as it stands when the link is asked for.
    pub fn link(&self, name: Name) -> Callback<(), Option<run_link::Link>> {
        let sandbox = self.sandbox.clone();
        Callback::from(move |()| {
            let sandbox = sandbox.borrow();
            run_link::share(name.clone(), sandbox.run(), Rc::new(sandbox.scenario()))
        })
    }
}

impl ImplicitClone for Handle {}

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        (self.revision, self.language) == (other.revision, other.language)
    }
}

#[derive(Properties, PartialEq)]
pub struct HandleProps {
    pub handle: Handle,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    /// Another sandbox needs another host, and so another key.
    pub state: ByAddress<Rc<RefCell<Sandbox>>>,
    pub language: Language,
    pub arrange: ByAddress<Arrangement>,
}

/// Makes a screen of the host's parts.
pub type Arrangement = Rc<dyn Fn(&SandboxView, &SandboxHost) -> Html>;

pub enum Message {
    Gesture(Gesture),
    Frame(f64),
    Panel(bottom_panel::Change),
    Reconnect,
}

pub struct SandboxHost {
    handle: Handle,
    run: RunLoop,
    canvas: Canvas,
    panel: BottomPanel,
    socket: Option<Socket>,
}

impl SandboxHost {
    /// The canvas with all that floats over it, to which a screen may add `more`. The style sheet gives
    /// the free area whatever room they leave.
    pub fn canvas(&self, view: &SandboxView, tools: Tools, more: Html) -> Html {
        // On a phone, a lesson's canvas is as tall as its picture needs.
        let room = view.sandbox.layout().bounds;
        html! {
            <>
                <div class="floating" ~style={format!("--across: {}; --down: {}", room.width, room.height)}>
                    { tools::view(view, tools, &self.canvas.zoom_label) }
                    <>{ scope::view(view) }</>
                    { more }
                    <>{ stage::colours::legend(view) }</>
                    // A lesson's recording has its own explanation, and no use for remedies.
                    if !view.workbench.is_recording() { <FaultReport handle={view.handle} /> }
                    { prompts::view(view) }
                    <div class="free-area">{ overview::view(view) }</div>
                </div>
                { self.canvas.view(view, self.run.layers()) }
                <>{ node_card::view(view) }</>
            </>
        }
    }

    pub fn bottom_panel(&self, view: &SandboxView, tabs: &'static [TabDefinition]) -> Html {
        self.panel.view(view, tabs)
    }
}

impl Component for SandboxHost {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let (Props { state, language, .. }, link) = (context.props(), context.link());
        let gesture = link.callback(Message::Gesture);
        let snapshot = state.borrow().snapshot();
        // A recording and an embedded run have no control that could take these choices back.
        if !state.borrow().workbench().is_recording() && !modes::is_embedded() {
            gesture.emit(Gesture::Run(Command::ColourBy(preferences::colour_by())));
            if preferences::draws_connections() && !state.borrow().shows_connections() {
                gesture.emit(Gesture::ShowConnections(true));
            }
        }
        let connect = || Socket::new(gesture.clone(), link.callback(|()| Message::Reconnect));
        Self {
            socket: state.borrow().workbench().is_live().then(connect),
            run: RunLoop::new(snapshot, gesture.reform(Gesture::Run), link.callback(Message::Frame)),
            handle: Handle {
                sandbox: Rc::clone(state),
                gesture,
                language: *language,
                tab_state: Rc::default(),
                gestures: 0,
                revision: 0,
            },
            canvas: Canvas::default(),
            panel: BottomPanel::remembered(link.callback(Message::Panel)),
        }
    }

    fn changed(&mut self, context: &Context<Self>, _: &Self::Properties) -> bool {
        self.handle.language = context.props().language;
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let mut sandbox = context.props().state.borrow_mut();
        let stale = match message {
            Message::Gesture(gesture) => {
                if let Gesture::Run(Command::ShowMe(experiment)) = gesture {
                    self.panel.open_for(experiment, &self.handle.tab_state);
                }
                let is_from_the_server = matches!(gesture, Gesture::Hear(..));
                let stale = self.canvas.apply(&mut sandbox, gesture);
                if is_from_the_server && stale == Stale::Nothing {
                    self.run.animate(sandbox.workbench());
                }
                if stale == Stale::Viewport && sandbox.workbench().examined().is_some() {
                    node_card::place();
                }
                self.handle.gestures += u64::from(stale == Stale::All);
                stale
            }
            Message::Frame(time) if sandbox.tick(self.run.frame(time)) => Stale::All,
            Message::Frame(_) => {
                self.run.animate(sandbox.workbench());
                Stale::Nothing
            }
            Message::Panel(change) => {
                self.panel.apply(change);
                sandbox.apply(Gesture::MovePanel);
                Stale::Overlay
            }
            Message::Reconnect => {
                self.socket.as_mut().map(Socket::connect);
                Stale::Nothing
            }
        };
        if let Some(socket) = &mut self.socket {
            socket.serve(&mut sandbox);
        }
        if stale == Stale::All {
            self.run.snapshot = sandbox.snapshot();
            self.handle.revision += 1;
        }
        matches!(stale, Stale::Overlay | Stale::All)
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let sandbox = context.props().state.borrow();
        let view = self.run.view(sandbox.workbench(), self.handle.language);
        let view = SandboxView { view, sandbox: &sandbox, handle: &self.handle };
        (context.props().arrange)(&view, self)
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        self.canvas.rendered(&self.handle);
        self.run.animate(context.props().state.borrow().workbench());
    }
}
