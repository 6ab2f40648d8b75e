//! The Protocol tab: a sequence diagram of the methods between the clients and the broker.

mod arrow;
mod frames;

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::{Handle, HandleProps};
use crate::{
    analysis::sequence::{Arrow, Earlier, Party, Sequence},
    editor::{Command, sandbox::Gesture},
    sim::Traffic,
    text::{page, protocol, shortcuts as words},
    ui::{dom, form::Choice, keys::Shortcuts},
};

/// Each key leads from the row that has the focus to the one that gets it.
pub const SHORTCUTS: Shortcuts<fn(&Element) -> Option<Element>> = Shortcuts {
    title: words::in_protocol,
    rows: &[
        (
            words::previous_next,
            &[("↑", Element::previous_element_sibling), ("↓", Element::next_element_sibling)],
        ),
        (
            words::first_last,
            &[
                ("Home", |row| row.parent_element()?.first_element_child()),
                ("End", |row| row.parent_element()?.last_element_child()),
            ],
        ),
        (words::open_frames, &[("Enter", |_| None)]),
    ],
};

pub enum Message {
    Show(Party),
    TurnPage(isize),
    Open(Option<Arrow>),
}

pub struct Protocol {
    traffic: Traffic,
    party: Party,
    page: isize,
    opened: Option<Arrow>,
    /// The timeline's position and end when the diagram last followed it.
    followed: (u64, u64),
    /// Which arrow to bring into view once it is drawn.
    scroll_to: Option<&'static str>,
    open: Callback<Arrow>,
    list: NodeRef,
}

const HOME: &str = "[tabindex='0']";

impl Component for Protocol {
    type Message = Message;
    type Properties = HandleProps;

    fn create(context: &Context<Self>) -> Self {
        let sandbox = context.props().handle.sandbox.borrow();
        let timeline = sandbox.workbench().timeline();
        Self {
            traffic: Traffic::of(timeline),
            party: Party::Everyone,
            page: 0,
            opened: None,
            followed: (timeline.position(), *timeline.span().end()),
            scroll_to: Some(HOME),
            open: context.link().callback(|arrow| Message::Open(Some(arrow))),
            list: NodeRef::default(),
        }
    }

    fn changed(&mut self, context: &Context<Self>, _: &HandleProps) -> bool {
        let sandbox = context.props().handle.sandbox.borrow();
        let timeline = sandbox.workbench().timeline();
        self.traffic.follow(timeline);
        if !Party::all(timeline).contains(&self.party) {
            self.party = Party::Everyone;
        }
        let place = (timeline.position(), *timeline.span().end());
        if std::mem::replace(&mut self.followed, place) != place || self.page != 0 {
            self.page = 0;
            self.scroll_to = Some(HOME);
        }
        true
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Show(party) => (self.party, self.page, self.scroll_to) = (party, 0, Some(HOME)),
            Message::TurnPage(by) => {
                self.page += by;
                self.scroll_to = Some(if by < 0 { "li:last-child > *" } else { "li:first-child > *" });
            }
            Message::Open(arrow) => self.opened = arrow,
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (Handle { sandbox, gesture, language, .. }, link) = (&context.props().handle, context.link());
        let (sandbox, language) = (sandbox.borrow(), *language);
        let timeline = sandbox.workbench().timeline();
        let Sequence { lifelines, arrows, earlier, has_later } =
            Sequence::new(&self.traffic, timeline, &self.party, self.page);

        let go = |label, onclick| language.button("link", label, onclick);
        let before = match earlier {
            Earlier::Nowhere if arrows.is_empty() => language.hint(protocol::nothing_said()),
            Earlier::Nowhere => Html::default(),
            Earlier::OnThePageBefore => go(protocol::earlier(), link.callback(|_| Message::TurnPage(-1))),
            Earlier::AtStep(step) => {
                go(protocol::earlier_at(step), gesture.reform(move |_| Gesture::Run(Command::Seek(step))))
            }
            Earlier::BeforeSnapshot => language.hint(protocol::before_snapshot()),
            Earlier::Forgotten(step) => language.hint(page::history_starts(step)),
        };
        let parties = Party::all(timeline);
        let options: Vec<_> = parties.iter().map(|party| language.text(protocol::party(party))).collect();
        let chosen = parties.iter().position(|party| *party == self.party).unwrap_or_default();
        let choose = link.callback(move |index: usize| Message::Show(parties[index].clone()));

        let home =
            arrows.iter().rposition(|arrow| arrow.is_current).unwrap_or(arrows.len().saturating_sub(1));
        let row = |(index, arrow): (usize, Arrow)| {
            let (key, lane) =
                (arrow.passage.serial, lifelines.iter().position(|client| *client == arrow.client));
            html! { <arrow::Row {key} {arrow} {lane} is_home={index == home} {language} open={&self.open} /> }
        };
        html! {
            <div class={classes!("sequence", lifelines.is_empty().then_some("crowded"))} ~style={format!("--lanes:{}", lifelines.len().max(1))}>
                <div class="lifelines">
                    <div class="names">
                        for name in &lifelines {
                            <b title={name.to_string()}>{ name.as_str() }</b>
                        }
                        <b class="all">{ language.say(protocol::clients()) }</b>
                    </div>
                    <Choice name={language.text(protocol::show_methods_of())} {options} {chosen} {choose} />
                    <b class="far">{ language.say(protocol::broker()) }</b>
                </div>
                <div class="arrows" tabindex="-1" ref={&self.list}>
                    { before }
                    <ol aria-label={language.text(protocol::methods())} onkeydown={|event| _ = move_between_rows(&event)}>
                        { for arrows.into_iter().enumerate().map(row) }
                    </ol>
                    { has_later.then(|| go(protocol::later(), link.callback(|_| Message::TurnPage(1)))) }
                    { timeline.simulation().is_live().then(|| language.hint(protocol::real_bytes())) }
                </div>
                if let Some(arrow) = &self.opened {
                    <frames::Frames arrow={arrow.clone()} {language} onclose={link.callback(|_| Message::Open(None))} />
                }
            </div>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        let Some(selector) = self.scroll_to.take() else { return };
        let row = dom::reveal_row(&self.list, selector);
        // The link that turned the page may be gone.
        row.filter(|_| selector != HOME).map(|row| row.focus());
    }
}

fn move_between_rows(event: &KeyboardEvent) -> Option<()> {
    let row = dom::closest(event, "li")?;
    let next = SHORTCUTS.action(event)?(&row)?;
    event.prevent_default();
    next.first_element_child()?.unchecked_into::<HtmlElement>().focus().ok()
}
