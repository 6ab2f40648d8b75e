//! The Tables view. Its columns are named as in RabbitMQ's management UI.

use super::{
    Arg, Phrase,
    common::{labelled, verbatim},
};
use crate::{analysis::features::Feature, editor::tables::Table};

catalogue! {
    pub title() { "Tables", "表格" }
    pub table() { "Table", "表格" }
    pub filter() { "Filter", "筛选" }
    pub in_a_table() { "In a table", "在表格中" }
    pub nothing_passes() { "Nothing here has that in its name.", "这里没有名字包含它的条目。" }
    pub default_exchange() { "(AMQP default)", "（默认交换机）" }
    pub not_declared() { "not on the broker", "不在 Broker 上" }
    pub to_exchange(name) { "{name} (exchange)", "{name}（交换机）" }
    pub running() { "running", "运行中" }
    pub with_held(total, held) { "{total} ({held} held)", "{total}（{held}暂留）" }
}

pub fn name(table: Table) -> Phrase {
    match table {
        Table::Exchanges => phrase!("Exchanges", "交换机"),
        Table::Queues => phrase!("Queues", "队列"),
        Table::Bindings => phrase!("Bindings", "绑定"),
        Table::Connections => phrase!("Connections", "连接"),
        Table::Channels => phrase!("Channels", "信道"),
    }
}

pub fn none(table: Table) -> Phrase {
    if table.is_of_clients() {
        phrase!(
            "No client is connected. Add a producer or a consumer.",
            "还没有客户端连接，请添加生产者或消费者。"
        )
    } else {
        phrase!("There are none at this step.", "这一步还没有。")
    }
}

/// Gives the headings with a `|` between each and the next. The first is that of the virtual host.
pub fn columns(table: Table) -> Phrase {
    match table {
        Table::Exchanges => {
            phrase!("Virtual host|Name|Type|Features|Bindings", "虚拟主机|名称|类型|特性|绑定数")
        }
        Table::Queues => phrase!(
            "Virtual host|Name|Type|Features|Consumers|Ready|Unacked|Total",
            "虚拟主机|名称|类型|特性|消费者|就绪|未确认|总数"
        ),
        Table::Bindings => {
            phrase!("Virtual host|From|Routing key|To|Arguments", "虚拟主机|来源|路由键|目标|参数")
        }
        Table::Connections => phrase!(
            "Virtual host|Name|User name|State|Channels|Frames to the broker|Frames to the clients",
            "虚拟主机|名称|用户名|状态|信道数|发往 Broker 的帧|发往客户端的帧"
        ),
        Table::Channels => phrase!(
            "Virtual host|Channel|Client|User name|Mode|State|Consumers|Unconfirmed|Prefetch|Unacked",
            "虚拟主机|信道|客户端|用户名|模式|状态|消费者|待发布确认|预取|未确认"
        ),
    }
}

/// Says what the feature's letters stand for.
pub fn meaning(feature: &Feature) -> Phrase {
    match feature {
        Feature::Durable => phrase!("durable", "持久化"),
        Feature::AutoDelete => phrase!("auto-delete", "自动删除"),
        Feature::Internal => phrase!("internal", "内部"),
        Feature::Exclusive => phrase!("exclusive", "独占"),
        Feature::Delayed(_) => phrase!("messages delayed", "延迟中的消息"),
        Feature::Argument { letters, name, .. } => match *letters {
            "AE" => phrase!("alternate exchange", "备用交换机"),
            "TTL" => phrase!("messages expire", "消息会过期"),
            "Exp" => phrase!("expires when unused", "闲置后过期"),
            "Lim" => phrase!("length limit", "长度上限"),
            "Lim B" => phrase!("limit in bytes", "字节数上限"),
            "DlL" => phrase!("delivery limit", "投递上限"),
            "Ovfl" => phrase!("what happens when full", "满了以后的处理方式"),
            "DLX" => phrase!("dead-letter exchange", "死信交换机"),
            "DLK" => phrase!("dead-letter routing key", "死信路由键"),
            "Pri" => phrase!("priorities", "优先级"),
            "SAC" => phrase!("single active consumer", "单活消费者"),
            _ => verbatim(Arg::code(name)),
        },
        Feature::OtherArguments(_) => phrase!("other arguments", "其他参数"),
        Feature::Policy(_) => phrase!("policy", "策略"),
        Feature::Confirms => phrase!("publisher confirms", "发布确认"),
        Feature::Transactional => phrase!("transactional", "事务"),
    }
}

/// Gives the meaning with its value.
pub fn detail(feature: &Feature) -> Phrase {
    match feature {
        Feature::Delayed(count) => labelled(meaning(feature), *count),
        Feature::Argument { name, value, .. } => labelled(Arg::code(name), Arg::code(value)),
        Feature::OtherArguments(all) => verbatim(Arg::code(all)),
        _ => meaning(feature),
    }
}
