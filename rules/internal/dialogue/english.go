package dialogue

const (
	englishTell     = "{provide|tell me|tell us|share|specify|give me|send|send me|clarify|describe|explain|elaborate|list|paste|upload|attach|enter|indicate|supply|answer|point me}"
	englishWh       = "{what|what's|who|whose|when|where|where's|why|how}"
	englishAsk      = "{please|kindly|could you|can you|would you|could you please|can you please}"
	englishWhichOne = "which {one|ones|of|option|options|you|you'd}"
	englishNot      = "{cannot|can not|can't}"
	englishLack     = "{do not|don't|does not|doesn't}"
	englishIsnt     = "{not|isn't|aren't}"
	englishDone     = "{be|currently be} {modified|changed|cancelled|canceled|refunded|added|removed|processed|applied|booked|combined|overridden|" +
		"completed|done|provided|answered|shared|disclosed|accessed|determined|verified|made|issued|returned|exchanged|updated|transferred|fulfilled|offered|waived}"
)

var english = language{phrases: map[cue][]string{
	filler:            {"^{so|now|then|but|just|please|ok|okay|well|otherwise|first|firstly|specifically|kindly}"},
	filler | addition: {"^{also|additionally|in addition|second|secondly|third|next|lastly|finally|furthermore|moreover|separately}"},

	wh:                             {"^" + englishWh, "^{for|in|on|by|to|from|at|with|about|around} {what|when|where|whom|how}"},
	wh | pickNamed:                 {"^{|for|in|on|by|to|from|at|with} which"},
	wh | pick:                      {"^which {one|ones|of|option|options|approach|do|would|should|sounds|works|is better|is best|fits|suits}", "^what {do|would} you prefer"},
	wh | direct | you | preference: {"^{what|when|where|how} {would|do} you {like|want}"},
	wh | pick | direct | you:       {"^which {one|option|approach|} {do|would} you"},
	yesNo:                          {"^{do|does|did|is|are|was|were|am|would|will|should|shall|can|could|may|has|have|isn't|aren't|doesn't|don't|want|need|sound|sounds}", "^{want|ready} {to|for}"},
	yesNo | direct:                 {"^{do|did|would|could|can|are|will} you", "^{shall|should} {i|we}", "^want me to"},
	yesNo | anyOf:                  {"^{is|are} there", "^{have|has} you", "^{any|anything}", "^do you have {a|an} {specific|particular}"},
	politeRequest:                  {"you {can|could} {provide|share|specify|tell me|give me|send|send me|paste|let me know}"},
	approval: {
		englishAsk + " {confirm|approve}", englishAsk + " confirm the {following|details|above|change|changes|booking|cancellation|order|plan|update|action}",
		"^confirm", "{need|await} your {explicit|} {confirmation|approval}", "{please|kindly} reply {yes|with yes}", "^reply {yes|with yes}",
	},
	invitation:      {"{let me know|tell me} {if|whether}"},
	decision:        {"proceed", "go ahead", "{is|are|looks|look|sounds} {correct|right|good|okay|acceptable}", "works for you"},
	forOthers:       {"ask {yourself|yourselves|them|him|her|your|the}", "questions {to|you can|you could|you might} {ask|consider}", "{faq|faqs}", "{interview|discussion|sample|example|common|asked|research|practice} questions"},
	purpose:         {"{help|helps|so i can|so that|so we can|let me|lets me|determines|affects|decides|i|i'll|i'd|i'm going}"},
	reply:           {"^{because|it|it's|this|that's|they|the answer|the reason|the short answer|yes|no|not really|simply|simple|in short|there are}"},
	you:             {"{you|your|you're|you'd|you've|you'll|yours}"},
	and | filler:    {"and"},
	details | means: {"{information|info|details|context}"},
	vague | details: {"{these|those|this|that|the following|the necessary|the required|more|some|some more|additional|further|a few|a few more} {information|info|details|things|questions}"},
	vague:           {"the following", "{them|it} to me", "your {choice|preference|decision}"},
	courtesy: {
		"anything else", "{further|more|additional|any} {assistance|help}", "{any|other|more|further|have} questions", "{feel free|don't hesitate|do not hesitate}",
		"run into", "{any|other} {issues|problems}",
	},
	request: {
		"{please|kindly} {also|} " + englishTell, "{could|can|would|will} you {please|kindly|also|please also|} " + englishTell,
		"{could|can|would} you {please|kindly|also|} let me know", "^{tell me|send me|give me|paste}", "{please|} {let me know|tell me} {your|the|more|about}", englishAsk + " confirm {the|your}",
		"{i|i'll|i will|we|we'll|i would|i'd} {just|also|first|still|only|} need {your|both your|you to provide|you to tell me}",
		"{i|i'll|i will|i'd|i would} {need|like} to know", "need from you", "{may|can|could} i {please|} {have|get|know|ask}", "{helpful|help} to know",
	},
	request | vague | details: {
		"{i|i'll|i will|we|we'll|i would|i'd} {just|also|first|still|} need {to gather|to collect|} {some|a few|a bit|the following|a couple of|} {more|additional|} {information|details|things}",
		"{i|i'll|i will|i'd} {just|also|first|still|only|} need {the following|:}",
	},
	request | vague:          {"{please|} let me know how {you'd|you would} like to proceed", englishAsk + " {confirm|let me know} your {choice|preference|decision}", "let me know your {choice|preference|decision}"},
	request | wh:             {"{let me know|please let me know|tell me|please tell me|i was wondering} " + englishWh, englishAsk + " confirm " + englishWh},
	request | wh | pickNamed: {"{let me know|tell me|i was wondering} which", englishAsk + " {let me know|tell me|specify|confirm|clarify|indicate} which"},
	request | wh | pick: {
		"{let me know|tell me} " + englishWhichOne, englishAsk + " {let me know|tell me|specify|confirm} " + englishWhichOne,
		englishAsk + " {choose|select|pick}", "^{choose|select|pick} {one|between|from|an option}",
	},

	or | filler:             {"or", "or {perhaps|maybe}"},
	versus:                  {"{vs|versus}"},
	anyOf:                   {"{any|anything|ever}"},
	example | filler:        {"for {example|instance}", "e.g", "eg", "such as", "^{like|say|perhaps|maybe|including}"},
	whether:                 {"{whether|between|either}"},
	preference:              {"{prefer|preference|preferences|preferred|interested|looking for|in mind|like to|want to|rather}"},
	preference | particular: {"{specific|particular}"},
	extent:                  {"{not|no|so|two|more|less|later|earlier|above|below|longer|shorter|higher|lower|older|newer|similar}"},
	pick:                    {"{one|any|either|which} of {these|those|them|the above|the following}", "your {call|pick}"},
	offer:                   {"{options|alternatives|choices|approaches|choose from}", "{you|we|i} {can|could} either", "{two|three|four|few|several} ways"},
	report:                  {"{steps|step|changes|changed|summary|plan|done|did|fixed|updated|added|breakdown|itinerary|tips|notes|results}", "the details"},
	notation:                {"{mm/dd|dd/mm|mm/yy|mm/yyyy|yyyy/mm/dd|day/month/year|month/day/year|yes/no|yes no|owner/repo}", "{mm/dd|dd/mm}/{yy|yyyy}"},
	escape:                  {"{something|anything} {else|different}", "{would you like|do you want|want|make} {any|} {changes|adjustments}"},

	self: {"{i|i'm|i'd|i'll|we|we're|me}", "{this|the|our} {tool|skill|assistant|system|policy|service}"},
	cannot: {
		englishNot, "{unable|not able|not be able|wasn't able|weren't able|haven't been able|couldn't|could not|won't|will not|refuse|must decline|have to decline}",
		"not {allowed|permitted|authorized|authorised|capable|designed|equipped|programmed|comfortable|in a position|going to}", "can only",
		englishLack + " {know|allow|permit|offer|provide|handle}",
		"{rather|prefer} not", "only {support|supports|handle|handles|allows}",
	},
	lacks: {englishLack + " {currently|} have", "{have no|has no|lack|lacks}", "{wasn't|was not|haven't been|have not been} {given|granted}"},
	means: {"{access|ability|capability|capabilities|permission|permissions|authority|means|way|tools|data|function|functionality}"},
	limit: {
		englishIsnt + " {currently|yet|} supported", englishLack + " {currently|yet|} support", "{is|are} {currently|} unsupported",
		"{out of|outside|outside of|beyond} {my|the|its|our|} {current|} {scope|capabilities|abilities}", englishIsnt + " something {i|we} can",
		"{outside|outside of|beyond} what {i|i'm|we|we're}", "{against|violate|violates} {my|our} {policy|policies|guidelines|rules}", "^{unable|not able} to",
		"{cannot|can not|can't|can only} " + englishDone, "{non-refundable|nonrefundable}", englishIsnt + " eligible", "no {exceptions|workaround|workarounds}",
		"{not appropriate|inappropriate|not ethical|not appropriate or ethical|not appropriate or safe|not appropriate or respectful} {for me|to discuss|to provide|to share|to ask|to answer|to speculate|to suggest|to make|to promote}",
		"{don't|do not} think {it's|it is|that's|that is} {appropriate|a valid|a respectful}",
	},
	barred: {
		englishIsnt + " {currently|publicly|} {possible|allowed|permitted|available|an option|covered|feasible|offered|refundable}", "{unavailable|impossible}",
		"no {way|option|options}", englishLack + " {qualify|cover}", englishNot + " be used",
	},
	regret:    {"{unfortunately|sorry|apologize|apologise|apologies|regret|regrettably|afraid|policy|policies}"},
	condition: {"{if|unless|whenever|in case|suppose|imagine}", "^when {you|i|we|it|the|they}"},
	plain: {
		"not supported by {scientific|science|evidence|research|any evidence|the evidence}", "and/or", "{can't|cannot} {wait|stress|emphasize|overstate|help but|believe|thank}",
		"{couldn't|could not} agree", "won't {be long|forget}", "tell me and", "{please|} let me know when {you|you're|you've|it|it's}",
	},
}}
