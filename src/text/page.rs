//! The page's frame, its transport and its event list.

use super::{Phrase, live, scenario::problem};
use crate::editor::Notice;

catalogue! {
    pub window_title(page) { "{page} · AMQP Lab", "{page} · AMQP Lab" }
    pub as_written(words) { "{words}", "{words}" }
    /// The button shows the language that it changes to.
    pub other_language() { "中文", "English" }
    pub use_dark_theme() { "Use the dark theme", "使用深色主题" }
    pub use_light_theme() { "Use the light theme", "使用浅色主题" }
    pub no_such_page() { "There is no page at this address", "这个地址没有对应的页面" }
    pub go_to_first_page() { "Go to the first page", "回到首页" }

    pub course() { "Course", "课程" }
    pub lessons_on_this() { "Lessons on this pattern", "这个模式的课程" }
    pub lesson_on_this() { "Lesson on this", "相关课程" }
    pub present() { "Present: large type and full screen, without the route preview", "演示模式：大字号、全屏，不显示路由预览" }
    pub stop_presenting() { "Leave presenter mode", "退出演示模式" }
    pub open_in_full() { "Open in AMQP Lab", "在 AMQP Lab 中打开" }

    pub the_six_patterns() { "The six patterns", "六种模式" }
    pub try_this() { "Try this", "试一试" }
    pub one_of(number, count) { "{number} of {count}", "{number}/{count}" }
    pub show_me() { "Show me", "演示给我看" }
    pub show_me_hint() { "Starts again from the example as it came, and does this", "从原始示例重新开始，并照此操作一遍" }
    pub restore_own_design() { "Back to my changes", "回到我的修改" }
    pub next_thing_to_try() { "Next thing to try", "下一个尝试" }

    pub reset() { "Reset", "重置" }
    pub back() { "Back", "后退" }
    pub play() { "Play", "播放" }
    pub pause() { "Pause", "暂停" }
    pub step() { "Step", "单步" }
    pub run_to_the_end() { "Run to the end", "运行到底" }
    pub run_to_the_end_hint() {
        "Run to the end, without waiting. Pause stops a run that has none",
        "不再等待，直接运行到底；没有尽头的运行可用“暂停”停下"
    }
    pub reset_hint() { "Reset: clear messages and time, and keep the settings (R)", "重置：清空消息和时间，保留各项设置（R）" }
    pub back_hint() { "Go back one step (←)", "退回一步（←）" }
    pub play_hint() { "Play or pause (Space)", "播放或暂停（空格）" }
    pub step_hint() { "Go to the next event (→)", "前进到下一个事件（→）" }
    pub shortcuts() { "`←` `→` step · `Space` play · `S` send · `R` reset · `?` more", "`←` `→` 单步 · `空格` 播放 · `S` 发送 · `R` 重置 · `?` 更多" }
    pub timeline() { "Timeline", "时间轴" }
    pub position(step, time) { "step {step} · {time}", "第{step}步 · {time}" }
    pub skipping(span) { "Skipping {span} in which nothing happens…", "正在跳过{span}，这段时间里什么也没发生……" }
    pub skipped(span) { "{span} later:", "{span}之后：" }
    pub wait_for_timeout(span) { "Wait {span} for the timeout", "等待{span}，直到超时" }
    pub wait_for_timeout_hint() {
        "The clock stands still while nothing else is going on. A real broker's would not.",
        "没有别的事情发生时，这里的时钟是停住的；真实的 Broker 不会停。"
    }
    pub speed() { "Speed", "速度" }

    pub narration() { "Narration", "解说" }
    pub before(sentence) { "Before: {sentence}", "上一步：{sentence}" }
    pub at_the_start() {
        "The topology is declared, and nothing has been sent. Send a message, or press Step to go one event at a time.",
        "拓扑已声明，还没有消息。发送一条消息，或者按“单步”逐个事件地看。"
    }
    pub without_producers() {
        "The broker is running, and has no producer to hear from.",
        "Broker 已在运行，但还没有生产者。"
    }
    pub before_a_recording() { "The topology is declared, and nothing has been sent.", "拓扑已声明，还没有消息。" }
    pub events() { "Events", "事件" }
    pub all_events(count) { "{count||All }{count} {count|event|events}", "全部{count}个事件" }
    pub no_events() { "Events are listed here. Click one to go back to it, or click any message to see its properties and its journey.",
        "事件会列在这里。点击事件可回到那一刻；点击任意消息可查看它的属性和轨迹。" }
    pub go_to_event(number) { "Go to event {number}", "跳到第{number}个事件" }
    pub earlier_events() { "Earlier events", "更早的事件" }
    pub later_events() { "Later events", "更晚的事件" }
    pub history_starts(step) { "History starts at step {step}; earlier steps are no longer kept.", "历史从第{step}步开始，更早的步骤已不再保留。" }
    pub inspect(message) { "Inspect message {message}", "查看消息{message}" }

    future_discarded(steps) {
        "You acted in the past, so the {steps} later {steps|step was|steps were} discarded.",
        "你在过去的时刻做了操作，之后的{steps}步已被丢弃。"
    }
    later_edits_kept() { "Your later edits are kept.", "你之后所做的编辑都已保留。" }
    later_edit_undone() { "One edit is undone, and any others are kept.", "一项编辑已撤销，其余的都已保留。" }
    pub later_edits_applied() {
        "Your latest design takes effect here, and the run goes on with it.",
        "你最新的设计从这里起生效，运行按它继续。"
    }
    pub controls_are_for_the_design() {
        "You are looking at an earlier step. The controls and the preview are for your latest design.",
        "你正在查看较早的步骤。这些控件和预览针对的是你最新的设计。"
    }
    pub change_follows_later_edits() {
        "You are looking at an earlier step, and a change goes by your latest design.",
        "你正在查看较早的步骤，而修改以你最新的设计为准。"
    }
    held() { "The run is paused. Press Play or Step to move the message.", "运行已暂停。按“播放”或“单步”让消息前进。" }
    nobody_to_send() { "There is no producer. Add one to send something.", "还没有生产者。请添加一个来发送消息。" }
    no_more_to_watch() { "There is no more to watch yet.", "目前没有更多可看的了。" }
    pub not_done(problem) { "Not done: {problem}.", "未执行：{problem}。" }
}

pub fn notice(notice: &Notice) -> Phrase {
    match notice {
        Notice::FutureDiscarded { steps } => future_discarded(*steps),
        Notice::LaterEditsKept => later_edits_kept(),
        Notice::LaterEditUndone => later_edit_undone(),
        Notice::Held => held(),
        Notice::NoMoreToWatch => no_more_to_watch(),
        Notice::NobodyToSend => nobody_to_send(),
        Notice::OnlyRewound => live::only_rewound(),
        Notice::SkippedAhead => live::skipped_ahead(),
        Notice::NewBroker => live::new_broker(),
        Notice::NoServer => live::not_sent(),
        Notice::Refused(why) => not_done(problem(why)),
    }
}
