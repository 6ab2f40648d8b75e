//! The Tables tab: what the broker has at the current step, as its management UI lists it.

mod cells;
mod mover;

use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use super::{Handle, HandleProps};
use crate::{
    amqp::Name,
    analysis::connections::ConnectionView,
    editor::{
        sandbox::{Gesture, Selection},
        tables::{Row, Table, client_rows, topology_rows},
    },
    picture::GraphInputs,
    text::{shortcuts, tables as words},
    ui::{dom, keys::Shortcuts, widgets},
};
use cells::{Cells, RowCells};

/// This is a row's height in pixels, as in `tables.css`.
const ROW_HEIGHT: usize = 28;
/// This many rows are drawn beyond each end of the view.
const SPARE_ROWS: usize = 10;

/// Each key moves the selection by this many rows.
pub const SHORTCUTS: Shortcuts<isize> = Shortcuts {
    title: words::in_a_table,
    rows: &[
        (shortcuts::previous_next, &[("↑", -1), ("↓", 1)]),
        (shortcuts::first_last, &[("Home", isize::MIN), ("End", isize::MAX)]),
    ],
};

/// What the user has chosen, which outlasts a change of tab.
#[derive(smart_default::SmartDefault)]
pub struct TableChoices {
    #[default(Table::Queues)]
    table: Table,
    filter: String,
    /// The table was last made to follow this selection.
    followed: Selection,
}

impl TableChoices {
    pub fn show_connections(&mut self) {
        (self.table, self.filter) = (Table::Connections, String::new());
    }
}

#[component]
pub fn Tables(HandleProps { handle }: &HandleProps) -> Html {
    let (sandbox, language) = (handle.sandbox.borrow(), handle.language);
    let (simulation, selection) = (sandbox.simulation(), sandbox.selection());
    let (redraw, scroller, client_to_move) = (use_force_update(), use_node_ref(), use_state(Name::default));
    let top_row = use_state_eq(|| 0_usize);
    let (table, filter) = {
        let mut choices = handle.tab_state.tables.borrow_mut();
        if choices.followed != *selection {
            let table = choices.table.for_selection(selection);
            // A row that selects has set `followed`, so this selection was made elsewhere and may be filtered out.
            let filter =
                if *selection == Selection::default() { choices.filter.clone() } else { String::new() };
            *choices = TableChoices { table, filter, followed: selection.clone() };
        }
        (choices.table, choices.filter.clone())
    };

    let connections = Rc::<[_]>::from(ConnectionView::all(simulation));
    let of_topology = use_memo((GraphInputs::of(simulation), filter.clone()), |(_, filter)| {
        topology_rows(&sandbox, filter).map(Rc::new)
    });
    let of_clients = client_rows(&connections, &filter).map(Rc::new);
    let all_rows: Vec<_> = of_topology.iter().chain(&of_clients).collect();
    let rows = all_rows[table as usize];
    let picker = Picker { handle: handle.clone(), rows: rows.clone(), connections: connections.clone() };

    use_effect_with((table, filter.clone(), scroller.clone()), |(.., scroller)| {
        scroller.cast::<Element>().inspect(|it| it.set_scroll_top(0));
    });
    use_effect_with((selection.clone(), table, filter.clone()), {
        let (picker, scroller) = (picker.clone(), scroller.clone());
        move |_| _ = scroller.cast().map(|it| scroll_to(&it, picker.selected_row()))
    });

    // The panel is never taller than the window.
    let room = gloo::utils::document_element().client_height() as usize / ROW_HEIGHT;
    let first = top_row.min(rows.len().saturating_sub(room)).saturating_sub(SPARE_ROWS);
    let end = rows.len().min(*top_row + room + SPARE_ROWS);
    let has_vhosts = sandbox.graph().vhosts.len() > 1;
    let mut cells = Cells { simulation, connections: &connections, language, legend: Vec::new() };
    let mut selected_name = None;
    let mut row = |at: usize| {
        let RowCells { vhost, name, rest } = cells.of(&rows[at]);
        let is_selected = rows[at].is_in(selection, &connections);
        selected_name = selected_name.take().or(is_selected.then(|| name.clone()));
        let onclick = picker.is_drawn(at).then(|| picker.callback(move |_: MouseEvent, _| Some(at)));
        html! {
            <tr key={at} aria-rowindex={(at + 2).to_string()} aria-current={is_selected.then_some("true")} onclick={onclick.clone()}>
                if has_vhosts { <td>{ vhost.as_str() }</td> }
                <th scope="row">
                    if onclick.is_some() { <button tabindex="-1">{ name }</button> } else { { name } }
                </th>
                { for rest.into_iter().map(|cell| html! { <td>{ cell }</td> }) }
            </tr>
        }
    };
    let body: Html = (first..end).map(&mut row).collect();

    let choose = {
        let (state, redraw) = (handle.tab_state.clone(), redraw.clone());
        Callback::from(move |chosen| {
            let choices = &mut *state.tables.borrow_mut();
            (choices.table, choices.filter) = chosen;
            redraw.force_update();
        })
    };
    let choice = |choice: Table| {
        let count = widgets::span("tally", format!(" {}", all_rows[choice as usize].len()).into());
        let (label, filter) = (Html::from_iter([language.say(words::name(choice)), count]), filter.clone());
        widgets::radio("table", label, choice == table, choose.reform(move |_| (choice, filter.clone())))
    };
    let oninput = choose.reform(move |event| (table, dom::typed_text(&event)));
    let onscroll = move |event: Event| {
        top_row.set(event.target_unchecked_into::<Element>().scroll_top() as usize / ROW_HEIGHT)
    };
    let onkeydown = picker.callback(|event, picker| picker.row_beside(SHORTCUTS.take(&event)?));
    let (headings, name) = (words::columns(table).plain(language), language.text(words::name(table)));
    let spacers =
        format!("--above: {}px; --below: {}px", first * ROW_HEIGHT, (rows.len() - end) * ROW_HEIGHT);
    html! {
        <div class="tables">
            <div class="table-tools">
                <div class="switch pills" role="radiogroup" aria-label={language.text(words::table())}>{ for Table::ALL.map(choice) }</div>
                <input type="text" aria-label={language.text(words::filter())} placeholder={language.text(words::filter())}
                    spellcheck="false" autocapitalize="off" value={filter.clone()} {oninput} />
                { table.is_of_clients().then(|| mover::view(handle, &client_to_move)).flatten() }
                { table.is_of_clients().then(|| super::pipes::switch(handle)) }
                { cells.legend() }
            </div>
            <div class="rows" role="group" aria-label={&name} tabindex="0" ~style={spacers} ref={scroller} {onscroll} {onkeydown}>
                <table aria-label={name} aria-rowcount={(rows.len() + 1).to_string()}>
                    <thead>
                        <tr aria-rowindex="1">
                            for heading in headings.split('|').skip(usize::from(!has_vhosts)) { <th>{ heading }</th> }
                        </tr>
                    </thead>
                    <tbody>{ body }</tbody>
                </table>
                if rows.is_empty() {
                    { language.hint(if filter.trim().is_empty() { words::none(table) } else { words::nothing_passes() }) }
                }
            </div>
            <p class="spoken" aria-live="polite">{ selected_name }</p>
        </div>
    }
}

/// Goes between the rows of the table that is shown and the selection.
#[derive(Clone)]
struct Picker {
    handle: Handle,
    rows: Rc<Vec<Row>>,
    connections: Rc<[ConnectionView]>,
}

impl Picker {
    fn selected_row(&self) -> Option<usize> {
        let sandbox = self.handle.sandbox.borrow();
        self.rows.iter().position(|row| row.is_in(sandbox.selection(), &self.connections))
    }

    /// A built-in exchange that nothing uses is not in the picture, and so cannot be selected.
    fn is_drawn(&self, at: usize) -> bool {
        let Row::Node(node) = &self.rows[at] else { return true };
        self.handle.sandbox.borrow().graph().node(node).is_some()
    }

    /// With no row selected, the arrows start from above the first.
    fn row_beside(&self, by: isize) -> Option<usize> {
        let last = (0..self.rows.len()).rfind(|at| self.is_drawn(*at))?;
        let place = self.selected_row().map_or(0, |at| at + 1).saturating_add_signed(by);
        Some(place.saturating_sub(1).min(last))
    }

    /// Makes a handler that selects the row which `pick` finds, and reveals it in the picture.
    fn callback<E: 'static>(&self, pick: impl Fn(E, &Self) -> Option<usize> + 'static) -> Callback<E> {
        let picker = self.clone();
        Callback::from(move |event| {
            if let Some(at) = pick(event, &picker) {
                let selection = picker.rows[at].selection(&picker.connections);
                picker.handle.tab_state.tables.borrow_mut().followed = selection.clone();
                picker.handle.gesture.emit(Gesture::Show(selection));
            }
        })
    }
}

/// Scrolls no further than it takes to show the row below the headings.
fn scroll_to(scroller: &Element, row: Option<usize>) {
    let Some(top) = row.map(|at| (at * ROW_HEIGHT) as i32) else { return };
    let lowest = top + 2 * ROW_HEIGHT as i32 - scroller.client_height();
    scroller.set_scroll_top(scroller.scroll_top().max(lowest).min(top));
}
