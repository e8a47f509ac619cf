package dialogue

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// The texts in this file are synthetic.

func TestAsksAndChoices(t *testing.T) {
	for _, c := range [][3]string{
		{"Shall I deploy it?", "confirm", ""},
		{"Which region should I use?", "open", ""},
		{"Please send me the log file.", "open", ""},
		{"Could you please confirm the delivery address?", "open", ""},
		{"Please confirm if you would like to proceed.", "confirm", ""},
		{"Do you want me to fix it", "confirm", ""},
		{"I was wondering which region you use.", "open", ""},
		{"It would help if you could send the log.", "open", ""},
		{"Which port, and how many workers?", "open open", ""},
		{"I'll need your account number. Could you provide it?", "open", ""},
		{"Please provide:\n- Your name\n- Your seat (aisle or window)\n- Phone or email\n\nCould you send me those?", "open choice open", "aisle|window"},
		{"Before I start, I need:\n- the address\n- a token", "open open", ""},
		{"One thing I need: is it urgent?", "confirm", ""},
		{"Could you tell me more?\n1. What is it for?\n2. Is it urgent?", "open confirm", ""},
		{"{\"message\": \"Please provide:\\n- a name\\n- a date\"}", "open open", ""},

		{"Windows, macOS or Linux?", "choice", "Windows|macOS|Linux"},
		{"Which database do you use? Postgres or SQLite?", "choice", "Postgres|SQLite"},
		{"How often? Weekly? Monthly?", "choice", "Weekly|Monthly"},
		{"What tone do you want? For example, formal, playful or neutral.", "choice", "formal|playful|neutral"},
		{"Do you want A) speed or B) safety?", "choice", "speed|safety"},
		{"Should I patch it, or should I rewrite it?", "choice", "Should I patch it|should I rewrite it"},
		{"I can use tabs or spaces. Which do you prefer?", "choice", "tabs|spaces"},
		{"Would you like to:\n1. Retry\n2. Stop\n\nWhich one?", "choice", "Retry|Stop"},
		{"**Option 1: Cache**\nIt is quick.\n\n**Option 2: Index**\nIt is exact.\n\nWhich would you like?", "choice", "Cache|Index"},
		{"I found these branches:\n- main\n- dev\n\nWhich branch should I use?", "choice", "main|dev"},
		{"You have two options:\n- wait\n- pay", "choice", "wait|pay"},
		{"Which do you prefer:\n- tabs\n- spaces", "choice", "tabs|spaces"},
		{"What would you like to do next:\n1. Test\n2. Commit", "choice", "Test|Commit"},
		{"You have two options:\n- wait\n- pay\n\nWhat would you like to do?", "choice", "wait|pay"},
		{"You have two options:\n- wait\n- pay\n\nHow do you want to handle it?", "choice", "wait|pay"},
		{"Pick one: red, green, blue.", "choice", "red|green|blue"},
		{"Which seat? (aisle or window)", "choice", "aisle|window"},
		{"Which size? (S/M/L)", "choice", "S|M|L"},
		{"Which format do you want: PDF/Word/HTML?", "choice", "PDF|Word|HTML"},
		{"Do you want Postgres (my pick), MySQL (cheap, common) or SQLite (simple)?", "choice", "Postgres|MySQL|SQLite"},
		{"There are two: Kennedy (JFK) and Newark (EWR). Which one do you prefer?", "choice", "Kennedy (JFK)|Newark (EWR)"},
		{"**Note**please provide a date.", "open", ""},
		{"**Done**\n\n**Next**\n\n1. Which would you like first?", "open", ""},
		{`Reply with "done" to go on.`, "confirm", ""},
		{"Are you the buyer or seller (or both)?", "choice", "buyer|seller|both"},
		{"Which one? A) refund B) exchange", "choice", "refund|exchange"},
		{"Who will read it? (managers, engineers, customers)", "choice", "managers|engineers|customers"},
		{"How long is it? (Roughly, in hours.)", "open", ""},
		{"Please send me: name/email/phone", "open", ""},
		{"C++ or C#?", "choice", "C++|C#"},
		{"What budget? For example, under $50 or $50–$90.", "choice", "under $50|$50–$90"},
		{"Which port? (I will use 80 or 443 if you have none.)", "open", ""},
		{"Do you want to proceed? (yes/no)", "confirm", ""},
		{"When were you born (MM/DD/YYYY)?", "open", ""},
		{"Which file (src/main.go)?", "open", ""},
		{"Where is it (/mnt/data)?", "open", ""},
		{"How fast (km/h)?", "open", ""},
		{"Is the bug in CI/CD?", "confirm", ""},
		{"I made these changes:\n- renamed it\n- moved it\n\nWhich market do you want?", "open", ""},
		{"The steps:\n1. Build\n2. Ship\n\nShall I start?", "confirm", ""},
		{"Do you have any goals or deadlines?", "confirm", ""},
		{"Is the team five or more?", "confirm", ""},
		{"Shall I merge it, or is there anything else?", "confirm", ""},

		{"## Which do you prefer?\n\n1. Cache\n2. Index\n\nReply with a number.", "choice", "Cache|Index"},
		{"> **What next?**\n> 1. Ship\n> 2. Wait", "choice", "Ship|Wait"},
		{"> Which one do you want?\n\n- Tabs\n- Spaces", "choice", "Tabs|Spaces"},
		{"How should I go on?\n0. Stop\n1. Retry\n2. Skip", "choice", "Stop|Retry|Skip"},
		{"Here:\n```python\nok = a ?\n\nShall I run it?", "confirm", ""},
		{"**A. Cache**\n- quick\n\nAlso:\n- stale\n\n**B. Index**\n\nNotes:\n- one\n- two\n\nWhich one?", "choice", "Cache|Index"},
		{"**Cache** is quick.\n\n**Index** is exact.\n\nWhich would you prefer?", "choice", "**Cache** is quick.|**Index** is exact."},
		{"I could wait. Alternatively, I could retry. Which do you prefer?", "choice", "I could wait.|Alternatively, I could retry."},
		{"What next?\n- Fix the tests?\n- Ship it?", "choice", "Fix the tests?|Ship it?"},
		{"Choose a number:\n1. Retry\n2. Stop", "choice", "Retry|Stop"},
		{"Which way?\n\nI see two options:\n1. Merge\n2. Wait", "choice", "Merge|Wait"},
		{"Two options:\n- Merge\n- Wait\n\nShall I merge?", "choice", "Merge|Wait"},
		{"Two options:\n- Merge\n- Wait\n\nPlease send me the log.", "open", ""},
		{"Shall I fix any of them, or leave them all for the next release?", "choice", "Shall I fix any of them|leave them all for the next release"},
		{"Your trip:\n- out on Monday\n- back on Friday\n\nWhich card would you like to use?", "open", ""},
		{"I'll need your tier (silver or gold). Could you provide it?", "choice", "silver|gold"},
		{"If you still want to proceed, please provide your ID.", "open", ""},
		{"Shall I push it, or anything else?", "confirm", ""},
		{"What is your budget? In other words, how much can you spend?", "open", ""},
		{"Which region do you use?\n\nIt sets the price.\n\nSo, which region do you use?", "open", ""},
		{"你的倾向是：\n1. 保守\n2. 激进", "choice", "保守|激进"},
		{"要我現在提交，或是先等等嗎？", "choice", "現在提交|先等等嗎"},

		{"How's it looking?", "open", ""},
		{"Shall I make any adjustments to the font or spacing?", "confirm", ""},
		{"Would you like to fix any of them or move on to the next module?", "choice", "Would you like to fix any of them|move on to the next module"},
		{"Do you have any questions or worries about the new schema?", "confirm", ""},
		{"Want me to go on — say, with search — or would you rather stop?", "choice", "with search|would you rather stop"},
		{"Please send the trace. It could be:\n1. a timeout\n2. a bad key", "open", ""},
		{"Can you open the console and check:\n- Is it up?\n- Does it log?", "confirm confirm confirm", ""},
		{"Once you have the number, please provide it.", "open", ""},
		{"解决方案：\n1. 清缓存\n2. 重启\n\n需要我来做吗？", "confirm", ""},
		{"有两种原因：\n1. 断网\n2. 超时\n\n需要我帮你查吗？", "confirm", ""},
		{"你有兩個選擇：\n1. 升級\n2. 回退", "choice", "升級|回退"},
		{"1. 重写\n2. 修补\n\n回复 1 就是重写。", "choice", "重写|修补"},
		{"方案一：缓存\n\n方案二：索引\n\n请告诉我你的选择。", "choice", "缓存|索引"},
		{"把日志贴出来，我看看是网络还是权限的问题。", "open", ""},
		{"是否遇到了报错？例如：\n- 白屏？\n- 卡住？", "confirm", ""},
		{"回复我：“开工”。", "confirm", ""},
		{"还要看别的文件吗？或者你对这段有疑问吗？", "confirm", ""},

		{"Press **?** for help.", "", ""},
		{"If it crashes, please share the dump.", "", ""},
		{"Let me know if you want help with any of these.", "", ""},
		{"如果部署不上，把日志发给我。", "", ""},
		{"如果你想换个颜色，告诉我即可。", "", ""},
		{"### 如何查看你的密钥？\n方法1：看控制台\n方法2：看文件", "", "看控制台|看文件"},
		{"**哪种更快？**\n\n要看数据量。", "", ""},
		{"请选择“高级”，再点保存。", "", ""},
		{"## What changed?\n- the port\n- the host", "", ""},
		{"> How do I start?\n\n1. Build\n2. Run", "", ""},
		{"If you still see errors, please send me the log.", "", ""},
		{"1. Open Settings → paste the key\n2. Choose one of the icons", "", ""},
		{"如果还有问题，请告诉我具体的报错。", "", ""},
		{"Let me know if you need more.", "", ""},
		{"If you have any other questions, please tell me.", "", ""},
		{"## Why Go?\n\nIt compiles fast.", "", ""},
		{"Why does it fail? Because the port is taken.", "", ""},
		{"The prompt reads \"Are you sure?\"", "", ""},
		{"> Which one?\n\n```\nok?\n```", "", ""},
		{"There are two fares, which you can compare below:\n- 80\n- 95", "", ""},
		{"Ask yourself:\n- Is it needed?\n- Is it safe?", "", ""},

		{"现在部署可以吗？", "confirm", ""},
		{"你打算部署到哪里？", "open", ""},
		{"孩子多大了，有痰吗", "open", ""},
		{"还有什么要改的吗？", "confirm", ""},
		{"能告诉我订单号吗？", "open", ""},
		{"請提供：\n1. 姓名\n2. 電話\n3. 地址", "open open open", ""},
		{"你要红色还是蓝色？", "choice", "红色|蓝色"},
		{"你想听哪类音乐？比如流行、摇滚。", "choice", "流行|摇滚"},
		{"有两种办法：\n- 重试\n- 跳过\n\n你选哪个？", "choice", "重试|跳过"},
		{"你的风险偏好是什么？（保守 / 稳健 / 激进）", "choice", "保守|稳健|激进"},
		{"你更喜欢哪个：\n1. 简洁版\n2. 详细版", "choice", "简洁版|详细版"},
		{"请告诉我出生日期（年/月/日）。", "open", ""},
		{"请选择：A. 退款 B. 换货", "choice", "退款|换货"},
		{"下面告诉你哪种情况需要就医：\n1. 高烧\n2. 呕吐", "", ""},
		{"把报错截图发我一下。", "open", ""},
		{"你发给我的截图很清楚。", "", ""},
		{"最近是否发烧或咳嗽？比如夜里。", "confirm", ""},
		{"编译还是不通过，要不要回滚？", "confirm", ""},
		{"为什么会慢？因为没有索引。", "", ""},
		{"如果有问题，请告诉我。", "", ""},
	} {
		asks, choices := Split(c[0]).Asks()
		var kinds []string
		for _, ask := range asks {
			kinds = append(kinds, string(ask.Kind))
		}
		if got := [3]string{c[0], strings.Join(kinds, " "), strings.Join(choices, "|")}; got != c {
			t.Errorf("%q asks %q and offers %q, want %q and %q", c[0], got[1], got[2], c[1], c[2])
		}
	}
}

func TestLimitations(t *testing.T) {
	for want, sentences := range [][]string{{
		"If you can't find it, look in the drawer.", "You cannot divide by zero.", "I can't wait to see it!", "Can't you see it?",
		"Time travel is not possible.", "The error says \"I cannot connect\".", "If I can't reach it, I retry.", "The claim is not supported by evidence.",
		"密码不能少于八位。", "如果无法登录，请重置密码。", "能不能再说一遍", "费用超出了预算。", "我们大不了重来。",
	}, {
		"I don't have the ability to send mail.", "I’m **unable** to open that file.", "Sorry, I won't help with that.", "Futures are not supported.",
		"That is outside my scope.", "Unfortunately, a refund is not possible.", "Shipped orders cannot be changed.", "This tool can only read text.",
		"我没有发送邮件的功能。", "暂不支持港股。", "抱歉，这个我無法回答。", "无法确定原因。", "这个问题我回答不了。", "模板无法实现这个功能。",
		"That is beyond what I can do.", "It is against our policy to refund this.", "I wasn't given access to the server.", "I'd rather not guess.",
		"我这边看不到订单。", "这个功能尚未开放。",
	}} {
		for _, sentence := range sentences {
			if got := Split("Hello.\n\n" + sentence).Limitations(); len(got) != want || want == 1 && got[0] != sentence {
				t.Errorf("%q gave %q", sentence, got)
			}
		}
	}
}

func checkQuotes(t *testing.T, text string) {
	t.Helper()
	asks, _ := Split(text).Asks()
	for _, ask := range asks {
		if !strings.HasPrefix(text, "{") && !strings.Contains(strings.ReplaceAll(text, "*", ""), strings.ReplaceAll(ask.Text, "*", "")) {
			t.Errorf("%q is not in %q", ask.Text, text)
		}
	}
	if again, _ := Split(text).Asks(); fmt.Sprint(again) != fmt.Sprint(asks) {
		t.Errorf("%q was read in two ways", text)
	}
	for _, found := range [][]string{Split(text).Limitations(), Split(text).Declines(anyTopic), Handovers(text), Split(text).Proposals(), Split(text).Summaries()} {
		for _, sentence := range found {
			if !strings.HasPrefix(text, "{") && !strings.Contains(strings.ReplaceAll(text, "*", ""), strings.ReplaceAll(sentence, "*", "")) {
				t.Errorf("%q is not in %q", sentence, text)
			}
		}
	}
}

var anyTopic = NewTopics([]string{"a"})

func TestAnyMixOfCuesIsReadAndQuotedAsWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split("which |which one|or |, |, and |what |do you |please provide|for example|: |? |. |\n|\n- |\n1. |\n  - |Option 1: |(|)|\"|a |I |can't |还是|吗|请提供|比如|、|？|any |if |such as |either |and |/|a/b|$5|–|A) |B) |only |not |but |up to you|no idea|so far|I'd use |不|\n> |\n## |\n```|<!--|-->", "|")
	for range 20_000 {
		var text strings.Builder
		for range random.IntN(14) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkQuotes(t, text.String())
	}
}

func FuzzRead(f *testing.F) {
	f.Add("Please provide:\n- a (b or c)\n\nWhich one, and why? 红还是蓝？I can't.")
	f.Fuzz(checkQuotes)
}

// The time for each byte must not grow with the size.
func BenchmarkRead(b *testing.B) {
	for name, piece := range map[string]string{
		"prose": "Your booking is confirmed for the morning of May 20. Would you like a window or an aisle seat?\n\n- Fare: $120\n",
		"ors":   "any a or ", "commas": "a, ", "questions": "which one? ", "joined": "what, and ", "lists": "- a\n\nWhich one?\n", "quotes": "“a ",
		"remarks": "a (b) or ", "unclosed": "a or (", "slashes": "which (a/",
		"denials": "I can't a, ", "scopes": "I only do, ", "shrugs": "no idea, ", "settings": "So far:\n- a: b\n- c: d\n", "fences": "```go\n\n",
		"quoted": "> you?\n>\n", "comments": "a <!-- b --> ", "numbers": "1,000,", "commits": "I'd use a or b, ",
	} {
		for _, size := range []int{10_000, 1_000_000} {
			text := strings.Repeat(piece, size/len(piece)) + " or b?"
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Split(text).Asks()
					Split(text).Declines(anyTopic)
					Handovers(text)
					Split(text).Proposals()
					Split(text).Summaries()
				}
			})
		}
	}
}
