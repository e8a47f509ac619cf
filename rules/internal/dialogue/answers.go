package dialogue

// englishAnswers has the classes of words with which users answer a question. They are single words where they can be,
// since [clause.handsOver] combines them.
var englishAnswers = language{
	filler: {
		"{now|then|just|please|pls|ok|okay|well|and|or|sure|thanks|thank you|alright|hmm|hm|erm|umm|ehh|help|whatsoever|um|uh|er|ugh|meh|eh|oh|ah|ha|haha|lol|yeah|yes|nah|sorry}",
		"{honestly|really|tbh|to be honest|frankly|truly|literally|totally|entirely|completely|absolutely|personally|actually|simply|at all|go ahead|go on|go for it|pass|feel free to|no worries}",
		"{good|tough|hard} {question|one}", "{mate|man|dude|gosh|god|argh|oof|pfft|whoa|wow|cool|look|i guess|i suppose|i think|maybe|probably}",
	},
	glue: {
		"{is|are|am|be|it|it's|its|that|that's|this|these|those|them|they|the|with|for|to|of|on|in|at|by|as|from|here|there|up|out|too|very|much|more|most|all|both}",
		"{do|does|go|going|use|uses|take|leave|same|follow|trust|make|makes|made|put|set|keep|stick|have|has|got|get|give|can|could|will|would|should|let|let's|rather|if|than|want|like|say|need}",
		"{seems|seem|looks|sounds|feels|feel|think|thinks|find|consider|considered|deem|tend|tends|way|option|options|thing|things|kind|sort|own|else|happy|glad|one's|ones|run|roll}",
	},
	self:         {"{i|i'm|im|i'd|i'll|i've|me|my|we|we're|we'd|we'll|us|our}"},
	you:          {"{you|your|yours|you're|you'd|you'll|u|ur|ya|yourself}"},
	wh:           {"{what|what's|whats|which|which way|where|where's|when|who|how|how many|how much|how long|how often}"},
	not:          {"{not|no|never|don't|dont|doesn't|isn't|can't|cannot|won't|shouldn't|didn't|neither|none|stop|why}"},
	but:          {"{but|although|though|except|because|since|apart from|other than}"},
	but | filler: {"so"},
	amount:       {"{two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|thirty|half|daily|weekly|monthly|first|second|third|last}", "{mon|tues|wednes|thurs|fri|satur|sun}day"},
	indefinite:   {"{a|an|one|some|something|somewhere|sometime|about}"},
	whichever: {
		"{whatever|whatever's|what you|whatevers|whatevs|whichever|whichever's|wherever|whenever|whoever|however you|any|anything|anything's|anywhere|anytime|anyone|either|either's}",
		"{both|all} {are|is|sound|look|seem|work|of them}", "{at random|pick randomly}", "as {many|much|long|often|few|little|big|short} as",
	},
	choosing: {
		"{pick|picking|choose|choosing|decide|deciding|select|determine|judge|recommend|suggest|advise|propose|reckon|prefer|favour|favor|guide|guided|steer|improvise|guess}",
		"{choice|decision|judgment|judgement|discretion|recommendation|recommendations|suggestion|suggestions|advice|opinion|thoughts|ideas|verdict|vote|favourite|favorite|go-to|pointers}",
		"{figure|work|sort} {it|that|this|something|} out", "{come up with|think of|see fit|think best|think is best|take charge|wing it|play it by ear|use common sense}", "make {the|that|this|a} call", "made {the|that|this} call",
	},
	choosing | you: {
		"your {own|best|expert|professional|} {call|shout|gut|lead|instinct|instincts|intuition|taste|eye|expertise|experience|wisdom|preference|take|view|bet|imagination|guidance|estimate|guess|show|bag|turn|move}",
		"{what|which|which one} do you think", "you {name it|do it|do the honours|do the honors|handle it|take it from here|lead|drive|say}",
	},
	usual: {
		"{usual|usually|normal|normally|standard|typical|typically|customary|conventional|convention|common|commonly|traditional|default|defaults|norm|average|popular|generally}",
		"{people|others|everyone|everybody|folks|pros|professionals|experts|recommended|suggested|advisable|expected|best practice|rule of thumb|going rate|the done thing|tried and tested|tried and true|classic|industry|mainstream|stock|off the shelf}",
	},
	best: {
		"{best|better|ideal|optimal|sensible|reasonable|appropriate|suitable|sane|decent|sense|safe|logical|obvious|natural|wise|wiser|wisest|smart|smarter|smartest|convenient|practical}",
		"{easiest|easier|simplest|simpler|cheapest|cheaper|quickest|quicker|fastest|faster|safest|safer|nicest|nicer|cleanest|cleaner}", "{less|least} {hassle|work|effort|trouble|fuss|expensive|risky}",
	},
	best | indefinite: {"{what|something that|one that} {works|fits|suits}"},
	fine | filler:     {"^{right|great}", "{as long as|so long as|provided}"},
	fine:              {"{fine|good|great|nice|right|lovely|perfect|work|works|suit|suits|fit|fits|will do|goes|acceptable|open to|is ok|is okay|ok with|okay with|ok by}"},
	supposing | you: {
		"would you", "do you {like|lean|think}", "{are you leaning|you'd lean}", "you'd {do|use|go|put}",
	},
	supposing | wh | you: {"{what|which|where|when|how} would you", "{what|which} do you {use|say}"},
	shrug: {
		"{no|not a|haven't a|haven't got a|don't have a|don't really have a|do not have a|don't have any|have no|have zero|zero|not the faintest|not the slightest} {strong|real|particular|} {idea|ideas|clue|preference|preferences|pref|opinion|opinions|feelings|view|views}",
		"{don't|do not|dont|couldn't|wouldn't} {really|much|even|honestly|particularly|} {know|care|mind|care less}", "{know nothing|don't know much|don't know anything|don't know enough}",
		"{idk|idc|dunno|beats me|search me|who knows|who cares|clueless|indifferent|undecided|torn|stumped|unsure|shrug|agnostic|foggiest|faintest|out of my depth|over my head}",
		"{i'm|im|we're|i am|pretty|totally} {easy|flexible|open|lost|stuck|easygoing|relaxed|neutral}", "{can't|cannot|cant} {decide|choose|pick|make up my mind}",
		"not {really|too|that|overly|particularly|} {sure|fussed|fussy|bothered|picky|particular|precious|important}", "{doesn't|does not|doesnt} {really|much|} {matter|bother me}",
		"{no|little|much} {difference|odds}", "not my {area|field|forte|thing|strong suit}", "all the same", "{can't|couldn't|cannot} {say|tell you|say i mind|say i care}", "{hopeless|useless|no good|rubbish|terrible|bad} at {this|these|choosing|decisions}", "no feel for", "{drawing a blank|nothing in mind|nothing comes to mind|nothing in particular|six of one}",
	},
	handover: {
		"{up to|over to|defer to|down to|deferring to|bow to|yield to} {you|u|your}", "{leave|leaving} {it|that|this|that one|this one|the choice|the rest|the details} {entirely|} {to|with|up to} {you|your}",
		"{surprise|amaze|impress|wow} {me|us}", "{dealer's|dealers|chef's|your} choice", "{trust|trusting} {you|your}", "in your {capable|good|} hands",
		"if {it|this|that} {were|was} {you|your|yours}", "{if you were me|in my shoes|in my place|in my position}", "^you're the", "^you are the", "{you|you'd|you would} know {this|it|that|} {best|better|more}",
		"{be my guest|carte blanche|free rein|free reign|free hand|knock yourself out|go wild|go nuts|do your thing|work your magic|have at it|flip a coin|toss a coin|roll the dice|suit yourself}",
		"as you {wish|please|like|see fit|think fit|think best}", "make {something|it|one} up", "{up to|over to|ask} the {expert|pro|professional}", "follow your {lead|advice|judgment|judgement}",
		"{that's|it's|that is} your {department|area|job|domain|field|territory}", "{let you|you} be the {judge|one}", "your guess is as good", "^you tell me", "{creative|artistic} {freedom|licence|license}", "{be|get} creative", "{take the wheel|take the lead|call the shots|all yours}", "{no need to|don't need to} ask me", "^don't ask me",
	},
	keeps: {
		"{let me|i'll|i will|i need to|i have to|i'd have to|i want to|i'd like to|i'd rather|we'll|we need to} {ask|check|think|see|look|decide|choose|pick|find|get back|confirm|talk|sleep|tell|let you}",
		"{my|our} {wife|husband|partner|boss|manager|team|client|kids|mum|mom|dad|friend|colleague|doctor|accountant|lawyer|landlord}", "{he|she|he'll|she'll|they'll}",
		"{later|tomorrow|yet|depends|varies|hang on|hold on|wait|it is|is too|are too|for myself|up to me|my call|my choice|my decision}",
	},
	past: {"{chose|picked|decided|selected|said|says|told|did|was|earlier|already|mean|meant}", "you {recommended|suggested}", "{thanks|thank you} for", "{like|love|liked|appreciate} your"},
	// These hide a word of a class in a phrase that has nothing to do with choosing.
	plain: {"{you're|you are} the {best|worst|most|least|only|first|one}", "{can|could|would|will} you tell me", "you don't mind", "your {call|choice} {to|of}", "{anything|something} else", "{pick|pick it|pick me} up", "any {update|updates|news|chance|way|other|more}", "{have|are there|is there} any", "{what|how|when|where|which} would you {like|need}", "how {do|can} i"},
}

var chineseAnswers = language{
	filler: {
		"{那|那么|那就|就|所以|好的|好吧|嗯|呃|唉|哎|额|哈|嘿|吧|啊|呀|啦|哦|喔|噢|耶|诶|欸|呗|嘛|咯|囉|了|呢|哟|的话|其实|真的|真|实在|说实话|老实说|反正|干脆|直接|请|麻烦|谢谢|还是}",
	},
	glue: {
		"{的|是|也|都|还|很|太|更|比较|最|完全|全|先|再|要|会|能|想|有|没有|在|对|来说|来|去|用|按|照|按照|依|跟|给|帮|帮忙|替|让|把|做|弄|搞|办|写|填|设|放|走|算|看|说|着|得|点|些|下|一下}",
		"{这|这个|这些|这种|这块|这方面|这事|那个|它|们|种|样|觉得|认为|感觉|应该|该|吗|么|即可|方案|做法|习惯|两个都|两种都|两者|两边}",
	},
	self:       {"{我|我们|咱|咱们|俺}"},
	you:        {"{你|您|妳}", "{帮|替}{我|我们}", "^给{我|我们}"},
	wh:         {"{什么|啥|哪|哪个|哪种|哪里|哪儿|哪一个|哪一种|多少|多久|多长|多大|几|怎么|怎样|咋|如何|什么时候|啥时候|何时}"},
	not:        {"{不|别|没|不是|不能|不要|不用|为什么|为啥}"},
	but:        {"{但是|但|不过|只是|除了|就是|只要|因为}"},
	amount:     {"第{一|二|三}{个|种|}", "{两|二|三|四|五|六|七|八|九|十|百|千|万|每|半}", "周{一|日|末}"},
	indefinite: {"{一个|个|一种|一款|一套|一份}"},
	whichever: {
		"{随便|随意|任意|任何|怎样都|怎么都|怎么着都|咋都|啥都|什么都|哪个都|哪种都|哪都|多少都|几个都}", "{都|也|均|皆}{行|可以|可|好|成|OK|没问题|能接受|不错|一样|差不多}",
	},
	choosing: {
		"{选|选择|挑|挑选|定|决定|定夺|安排|排|拍板|做主|作主|做决定|拿主意|拿个主意|主意|判断|斟酌|酌情|把握|掌握|发挥|推荐|建议|意见|高见|支招|支个招|指点|参谋|掂量|琢磨|拿捏|衡量|权衡|把关|裁量|起|取|估|配}",
	},
	choosing | you: {"{你|您}的{眼光|审美|经验|直觉|感觉|想法|看法|思路|习惯|喜好|意思|专业}", "{你|您}{平时|平常|以往|一贯}", "{你|您}{说|看|觉得|认为}{呢|吧}", "{你|您}{怎么看|喜欢|顺手|倾向|偏好|看好}"},
	usual: {
		"{一般|通常|常规|常见|常用|惯例|行规|通用|通行|标准|默认|预设|普通|普遍|正常|主流|流行|热门|大众|平均|老规矩|规矩|大家|别人|多数|大多数|大多数人|多数人|大部分人|大部分|一般人|业内|行业|随大流}",
	},
	best:            {"{合适|适合|适当|合理|恰当|最好|更好|比较好|好用|好看|好听|方便|省事|省心|省钱|简单|便宜|划算|稳妥|保险|靠谱|顺手|顺眼|实用|最佳|最优|最稳|最快|最省|最强|性价比|差不多的}"},
	fine:            {"{行|好|可以|成|OK|得了}"},
	supposing | you: {"{你|您}{会|一般会|觉得|觉着|认为|说|感觉|的话}"},
	wh | best:       {"哪{个|种|一个|样|}{好|强}"},
	shrug: {
		"{无所谓|没所谓|不挑|不在乎|不在意|不介意|不讲究|不重要|没差|没区别|无妨|不拘|纠结|选择困难|选择困难症|好看就行|能用就行|懒得想|懒得选|懒得挑|哪懂|哪知道|一窍不通|一头雾水|外行|小白|门外汉}",
		"{不|不太|不大|不是很|不怎么|搞不|弄不}{知道|懂|清楚|确定|了解|明白|晓得|熟|在行|会选}", "{没想好|没想过|想不出|想不到|拿不定主意|拿不准|选不出|选不好|决定不了}",
		"{没|没有|没什么|没啥|没有什么|无|毫无}{特别的|特别|特殊|具体|}{偏好|想法|主意|要求|概念|意见|头绪|经验|研究|讲究|倾向}",
	},
	handover: {
		"{由|交给|相信|拜托|全凭|任凭|全靠|全听|就靠|听|随|依|信|托付给|留给|取决于}{你|您}", "{你|您}{说了算|说的算|说得算|是专家|比我|最懂|更懂|在行|专业|比较专业|随意|随便|请便|高兴就好|开心就好}", "^{你|您}是{大|老|行|内|专}",
		"看着{办|安排|来|弄|选|给|填|写|定|搞|整|做}", "{自由|随意|随便|尽情|尽管}发挥", "{换|换作|换成|换做|如果是|要是|要是是|假如是|若是}{你|您}", "{按|照|依}{你|您}{说的|的|想的}",
		"{其他|其它|其余|剩下|别的}{的|}{都|}{随便|随意|无所谓}", "{悉听尊便|客随主便|听凭|全权|惊喜|抛硬币|掷骰子}", "{不用|不必|别|无需}问我", "^看{你|您}", "{帮|替}我想{想|一个|个}", "^{你|您}来{吧|就行|就好|好了}", "给{个|我个|我一个}{答案|结论|准话}", "就{哪个|哪种|选哪|用哪|要哪|去哪|用啥|用什么|怎么来|多少}",
	},
	keeps: {
		"{我|我们}{自己|再|先|得|要|去|来}{想|问|查|看|定|选|挑|决定|考虑|商量|确认}", "{问问|问一下|商量|想想|查查|翻翻|考虑一下|再说|再定|回头|稍后|晚点|明天|以后|等下|等等|等我|还没|不一定|看情况}",
		"{老板|老闆|领导|老婆|老公|家里|家人|爸|妈|孩子|同事|朋友|客户|室友|他|她}",
	},
	past:  {"{刚才|之前|上次|已经|说过|总说|都说|谢谢你的|谢谢您的|感谢|意思|错}", "{选|定|挑|安排|推荐|建议|决定|拍板}{了|过}", "{你|您}{选|定|挑|安排|推荐|建议|决定|说}的"},
	plain: {"{哪些|别的|确定|一定|肯定|固定|一起|起来|取消|获取|排序|配置|银行|旅行|行程|进行|定位|定义|选项|听你说|信息}"},
}
