//! The course's index, its glossary, and the frame around a lesson.

use std::num::IntErrorKind;

use crate::{course::Kind, text::Phrase};

catalogue! {
    pub introduction(count) {
        "{count} short lessons, from a first message to debugging a topology. Guess before you run: being wrong is the quick way to learn. Take them in any order. They run on RabbitMQ 4.3, and say where 4.2 differs.",
        "{count}节短课，从第一条消息讲到排查拓扑问题。先猜再运行：猜错正是学得最快的时候。顺序不限。课程基于 RabbitMQ 4.3，4.2 的不同之处会另行说明。"
    }
    pub start() { "Start", "开始学习" }
    pub carry_on() { "Carry on", "继续学习" }
    pub progress(done, all) { "{done} of {all} finished", "已完成{done} / {all}" }
    pub finished() { "finished", "已完成" }
    pub glossary() { "Glossary", "术语表" }
    pub open_own() { "Open your own lesson", "打开自己编写的课" }
    pub for_teachers() {
        "For teachers: a lesson is a JSON file, described in `docs/lessons.md`. It stays in this browser, and Share puts it into a link.",
        "写给老师：一节课就是一个 JSON 文件，格式见`docs/lessons.md`。文件不会离开浏览器，“分享”可以把它放进链接。"
    }
    pub example_file() { "Download an example", "下载一个示例" }
    pub all_lessons() { "All lessons", "全部课程" }
    pub loading() { "Loading…", "加载中…" }
    pub no_such_lesson() { "There is no lesson at this address.", "这个地址没有对应的课程。" }
    pub not_loaded() { "The course could not be loaded. Check your connection, then reload the page.", "课程加载失败。请检查网络后刷新页面。" }
    pub not_text() { "The lesson cannot be opened: the file is not text, or is too large.", "无法打开这节课：文件不是文本，或者太大了。" }

    pub lesson() { "Lesson", "课程" }
    pub previous() { "Previous lesson", "上一课" }
    pub next() { "Next lesson", "下一课" }
    pub start_again() { "Start again", "重新开始" }
    pub hint(left) { "Hint ({left} left)", "提示（还有{left}条）" }
    pub takeaway() { "Remember", "记住" }

    pub question(number, count) { "Question {number} of {count}", "第{number}题，共{count}题" }
    pub pick() { "Pick any number of them, or none:", "可以多选，也可以一个都不选：" }
    pub your_guess() { "Your guess", "你的猜测" }
    pub run_it() { "Run it", "运行" }
    needs_a_number() { "Type a whole number, 0 or more, in digits only.", "请输入 0 或正整数，只用数字。" }
    too_many_digits() { "That is more than a run can count.", "这个数太大了，一次运行数不到这么多。" }
    pub show_answer() { "Show the answer", "看答案" }
    pub watch() { "Watch what happens…", "看看会发生什么…" }
    pub skip() { "Skip to the result", "直接看结果" }
    pub next_question() { "Next question", "下一题" }
    pub why() { "Why", "原因" }
    pub score(right, count) { "You guessed {right} of {count}.", "{count}题里猜对了{right}题。" }

    pub goal() { "Goal", "目标" }
    pub check() { "Check", "检查" }
    pub checks() { "What is checked", "检查的内容" }
    pub passed() { "passed", "通过" }
    pub failed() { "failed", "未通过" }
    pub all_passed() { "Solved: every check passes.", "完成：所有检查都通过了。" }
    pub to_reasons() { "Why ↓", "原因 ↓" }
    pub some_failed(count, all) { "Not yet: {count} of {all} {all|check|checks} failed.", "还不行：{all}项检查中有{count}项未通过。" }
    pub changed() { "You have changed it since. Check again.", "之后你又做了修改，请再检查一次。" }
    pub watch_trial() { "Watch it", "看运行过程" }
    pub watching() { "Watching a check", "正在回放检查" }
    pub back_to_work() { "Back to my work", "回到我的方案" }
    pub show_solution() { "Show a solution", "看一种解法" }
    pub solution_applied() { "It is on the canvas now. Undo leads back to your own.", "它已放到画布上。用“撤销”可以回到你自己的方案。" }
}

pub fn bad_guess(why: IntErrorKind) -> Phrase {
    if why == IntErrorKind::PosOverflow { too_many_digits() } else { needs_a_number() }
}

pub fn kind(kind: Kind) -> Phrase {
    match kind {
        Kind::Predict => phrase!("Predict", "预测"),
        Kind::Build => phrase!("Build", "搭建"),
        Kind::Fix => phrase!("Fix", "修复"),
    }
}
