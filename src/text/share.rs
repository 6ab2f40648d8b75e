//! Sharing a run as a link.

catalogue! {
    pub share() { "Share", "分享" }
    pub open_in_sandbox() { "Open in sandbox", "在沙盒中打开" }
    pub link() { "Link", "链接" }
    pub embed() { "Embed in a page", "嵌入网页" }
    pub snippet() { "HTML to embed", "用于嵌入的 HTML" }
    pub holds_lesson() { "The link opens this lesson from its start.", "这个链接会从头打开本课。" }
    pub holds_grid() { "The link itself holds the patterns and the keys. Nothing is uploaded.", "模式和路由键都保存在链接里，不会上传任何内容。" }
    pub copy() { "Copy", "复制" }
    pub copied() { "Copied.", "已复制。" }
    pub copy_by_hand() { "The browser would not copy it. Press Ctrl+C.", "浏览器不允许复制，请按 Ctrl+C。" }
    pub holds_scenario() { "The link itself holds the scenario. Nothing is uploaded.", "场景就保存在链接里，不会上传任何内容。" }
    pub holds_run(step) {
        "The link itself holds the scenario and the run up to step {step}. Nothing is uploaded.",
        "场景和到第{step}步为止的运行都保存在链接里，不会上传任何内容。"
    }
    pub run_too_long() {
        "The run is too long for a link, so the link holds only the scenario as it is now, with no messages.",
        "这次运行太长，链接放不下，所以链接里只有当前的场景，没有消息。"
    }
    pub scenario_too_large() {
        "This scenario is too large for a link. In the sandbox, Export gives it as a file.",
        "这个场景太大，链接放不下。可以在沙盒里把它导出为文件。"
    }
}
