//! The list of lessons, and the glossary.

use web_sys::HtmlInputElement;
use yew::prelude::*;
use yew_autoprops::autoprops;

use super::{GLOSSARY, OWN_LESSON, prose};
use crate::{
    course::{Contents, Entry},
    formats::{import, lesson, lesson_link},
    text::{
        Language, Phrase,
        course::{feedback::bad_lesson, page},
        page::course,
    },
    ui::{Route, dom, preferences::has_finished, route},
};

/// The example is built in, because a download bypasses the service worker and so would fail offline.
const EXAMPLE: &str = include_str!("../../../lessons/first-message.json");

pub fn view(contents: &Contents, language: Language) -> Html {
    let count = contents.lessons().count();
    let done = contents.lessons().filter(|lesson| has_finished(&lesson.id)).count();
    let next = contents.lessons().find(|lesson| !has_finished(&lesson.id)).map(|next| {
        let (href, label) = (route::lesson(&next.id), if done == 0 { page::start() } else { page::carry_on() });
        html! { <button class="primary" onclick={move |_| route::go_to(&href)}>{ language.say(label) }</button> }
    });
    html! {
        <main class="course-page">
            <h1>{ language.say(course()) }</h1>
            { language.paragraph("purpose", page::introduction(count)) }
            <div class="course-progress">
                { next }
                <progress value={done.to_string()} max={count.to_string()} aria-labelledby="progress" />
                <span id="progress">{ language.say(page::progress(done, count)) }</span>
                <a href={GLOSSARY}>{ language.say(page::glossary()) }</a>
            </div>
            <div class="chapters">
                for (chapter, number) in contents.chapters.iter().zip(1..) {
                    <section>
                        <h2><span>{ number }</span>{ " " }{ language.choose(&chapter.title) }</h2>
                        <ol>{ for chapter.lessons.iter().map(|lesson| entry(lesson, language)) }</ol>
                    </section>
                }
            </div>
            <OwnLesson {language} />
        </main>
    }
}

fn entry(entry: &Entry, language: Language) -> Html {
    let is_done = has_finished(&entry.id);
    html! {
        <li>
            <a href={route::lesson(&entry.id)}>
                { super::tick(is_done.then(|| ("done", "✓", page::finished())), language) }
                <span>{ language.choose(&entry.title) }</span>
                <span class="hint">{ language.say(page::kind(entry.kind)) }</span>
            </a>
        </li>
    }
}

#[autoprops]
#[component]
fn OwnLesson(language: Language) -> Html {
    let problem = use_state(|| None);
    let tell = problem.setter();
    let onchange = move |event: Event| {
        let (input, tell) = (event.target_unchecked_into::<HtmlInputElement>(), tell.clone());
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        // Or the same file could not be picked again, once it has been mended.
        input.set_value("");
        yew::platform::spawn_local(async move { tell.set(open(file).await.err()) });
    };
    let example = format!("data:application/json,{}", js_sys::encode_uri_component(EXAMPLE));
    html! {
        <footer>
            { language.hint(page::for_teachers()) }
            <div class="buttons">
                <label class="import">{ language.say(page::open_own()) }<input type="file" title="" {onchange} /></label>
                <a href={example} download="first-message.json">{ language.say(page::example_file()) }</a>
            </div>
            <p class="mistake" role="alert">{ (*problem).clone().map(|problem| language.say(problem)) }</p>
        </footer>
    }
}

async fn open(file: web_sys::File) -> Result<(), Phrase> {
    if file.size() > import::MAX_BYTES as f64 {
        return Err(page::not_text());
    }
    let bytes = dom::read_file(&file).await.ok_or_else(page::not_text)?;
    let text = import::text(&bytes).map_err(|_| page::not_text())?;
    lesson::parse(&text).map_err(|why| bad_lesson(&why))?;
    route::go_to(&format!("{OWN_LESSON}{}", lesson_link::encode(&text)));
    Ok(())
}

pub fn glossary(contents: &Contents, language: Language) -> Html {
    let mut terms: Vec<_> = contents.glossary.iter().collect();
    terms.sort_by_cached_key(|term| Language::English.choose(&term.name).to_lowercase());
    html! {
        <main class="course-page">
            <a href={Route::Course.href()}>{ language.say(page::all_lessons()) }</a>
            <h1>{ language.say(page::glossary()) }</h1>
            <dl class="glossary">
                for term in terms {
                    <div>
                        <dt>{ language.choose(&term.name) }</dt>
                        <dd>{ prose::view(&term.meaning, contents, language) }{ language.lesson_link(&term.lesson) }</dd>
                    </div>
                }
            </dl>
        </main>
    }
}
