package secrets

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
)

// This file finds the credentials that are known by what stands before them: a name or a header.

const (
	wideColon   = "："
	longestName = 64
	mostEscapes = 7 // before a quote in JSON that is nested three times
	password    = "password"
)

// nameEndings give the kind of a value by the end of its name.
var nameEndings = []struct{ ending, kind string }{
	{"password", password}, {"passwd", password}, {"passphrase", password}, {"pass", password}, {"pwd", password}, {"密码", password}, {"口令", password},
	{"secret", "secret"}, {"token", "token"}, {"令牌", "token"}, {"key", "key"}, {"密钥", "key"}, {"authorization", "authorization"}, {"auth", "authorization"},
	{"cookie", "cookie"}, {"credential", "secret"},
}

// innocentQualifiers stand before "key" or "token" in the name of something that grants nothing.
var innocentQualifiers = []string{
	"public", "pub", "publishable", "cache", "sort", "primary", "foreign", "partition", "idempotency", "dedup", "dedupe", "storage", "object", "row",
	"page", "next", "continuation", "sync", "cursor", "mon", "hot",
}

// sureQualifiers make a key or a token a credential, even if it has the shape of an id.
var sureQualifiers = []string{"api", "access", "secret", "private", "auth", "account", "bearer", "refresh", "subscription"}

// variants may follow the name of a credential, as a number may.
var variants = []string{"PROD", "PRODUCTION", "STAGING", "DEV", "TEST", "LIVE", "OLD", "NEW", "BASE", "VALUE"}

// name is what a value is called.
type name struct {
	kind string
	// qualifier is the part before the ending, in lower case.
	qualifier string
	// isVariable is set for capitals, as the environment has them.
	isVariable bool
}

// nameAtEnd returns the name that ends a text. Its kind is empty if it is not that of a credential.
func nameAtEnd(text string) name {
	end := tail(text, len("_PRODUCTION"))
	if at := strings.LastIndexByte(end, '_'); at >= 0 && (isNumber(end[at+1:]) || slices.Contains(variants, end[at+1:])) {
		text = strings.TrimSuffix(text, end[at:])
	}
	ending, kind := endingOf(text)
	if kind == "" {
		return name{}
	}
	before := text[:len(text)-len(ending)]
	start := min(len(before), pastEscape(text, len(before)-spanBack(before, longestName, isNameByte)))
	whole := text[start:]
	n := name{kind, strings.ToLower(strings.Trim(before[start:], "_-")), whole == strings.ToUpper(whole) && isUpper(whole[len(whole)-1])}
	// PWD is the working folder, and "pass" ends many words and names.
	isShort, isPartOfVariable := ending == "pass" || ending == "pwd", n.isVariable && strings.HasSuffix(before, "_")
	if isShort && !isPartOfVariable && whole != "Pwd" {
		return name{}
	}
	return n
}

func endingOf(text string) (ending, kind string) {
	// Most texts are ruled out by their last two letters, which is quicker.
	if n := len(text); n < 2 || !openings().ends[pair(text[n-2]|0x20, text[n-1]|0x20)] {
		return "", ""
	}
	for _, known := range nameEndings {
		if strings.EqualFold(tail(text, len(known.ending)), known.ending) {
			return known.ending, known.kind
		}
	}
	return "", ""
}

func (n name) isQualifiedBy(qualifiers []string) bool {
	return slices.ContainsFunc(qualifiers, func(qualifier string) bool { return strings.HasSuffix(n.qualifier, qualifier) })
}

var (
	idShape = lazy.Regexp(`^(?:[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9a-f]{40})$`)
	// codeShape is an expression that gives a credential, or a type: cfg.password, get_key(), keys[0], Optional[str].
	codeShape = lazy.Regexp(`^[&*!]?[A-Za-z_][\w:?-]*(?:\.[A-Za-z_][\w.?]*!?$|[\w.?]*[(\[<])`)
	// referenceShape says where a credential is kept: $TOKEN, ${{ secrets.x }}, <key>, %KEY%, ~/.ssh/id, an address.
	referenceShape = lazy.Regexp(`^(?:\$[A-Z_a-z]+\w*$|\$[{(]|[{<\[(]|%[\w(]+[%)]|[~.]*/[\w.-]+/[\w./-]*$|\./|\w+://|[A-Z]+(?:_[A-Z]+)+$)`)
	plainWords     = []string{
		"none", "null", "nil", "true", "false", "undefined", "string", "password", "passwd", "pass", "secret", "required", "optional", "hidden", "text",
	}
)

// standsForOne reports a value that is written in the place of a credential.
func standsForOne(value string) bool {
	return isStandIn(value) || referenceShape().MatchString(value) || slices.Contains(plainWords, strings.ToLower(value))
}

// holds reports whether a value of this name is a credential. A literal is quoted, or follows a flag or a variable.
func (n name) holds(value string, isLiteral bool) bool {
	const shortestPassword, shortestKey, shortestWithoutQualifier = 4, 8, 16
	// Some providers join a key's id and its secret with a dot.
	isKeyID := span(value, surelyRandom, among("0123456789abcdef")) == surelyRandom
	switch {
	case len(value) < shortestPassword || standsForOne(value):
		return false
	case !isLiteral && codeShape().MatchString(value) && !isKeyID:
		return false
	case n.kind == password:
		return isLiteral || isMixed(value)
	case len(value) < shortestKey || n.isQualifiedBy(innocentQualifiers):
		return false
	case n.kind == "secret" || n.isQualifiedBy(sureQualifiers):
		isSetting := n.isVariable && isLiteral
		return isSetting || isMixed(value) || looksRandom(value)
	case n.isVariable:
		return looksRandom(value)
	}
	// A bare "key" is more often that of a map or a list.
	isBareKey := n.kind == "key" && n.qualifier == ""
	return !isBareKey && len(value) >= shortestWithoutQualifier && looksRandom(value) && !idShape().MatchString(value)
}

// afterSign returns the credential that follows the colon or the equals sign at i.
func afterSign(text string, i int, sign string) Secret {
	const longestGap = 8
	nameEnd := i - spanBack(text[:i], longestGap, among(" \"'\\]*`"))
	named := text[:nameEnd]
	for _, verbOrType := range []string{" is", "是", "为", ": str", ": string", ": String"} {
		named = strings.TrimSuffix(named, verbOrType)
	}
	n := nameAtEnd(named)
	if n.kind == "" {
		return Secret{}
	}
	start := i + len(sign)
	if strings.HasPrefix(text[i:], ":= ") || strings.HasPrefix(text[i:], "=> ") {
		start++
	}
	start += span(text[start:], longestGap, among(" *"))
	start = len(text) - len(strings.TrimPrefix(text[start:], "“"))
	isInAddress := sign == "=" && strings.ContainsAny(tail(text[:nameEnd], len(n.qualifier)+len("?key")), "?&")
	if n.kind == "key" && n.qualifier == "" && isInAddress {
		n.qualifier = "url"
	}
	isSetting := slices.Contains([]string{"=", ": ", wideColon}, text[nameEnd:start])
	if isSetting && n.kind == password && isPlainPassword(text, i, start) {
		return n.valueAt(text, start, true)
	}
	return n.valueAt(text, start, isSetting && n.isVariable)
}

var plainPassword = lazy.Regexp(`^(?:(\d{6,})(?:$|[^\w.-])|([a-z]{6,})(?:$|[\r\n]|\\+[rn"]|"))`)

// isPlainPassword reports digits, or a word that ends the line of a settings file. In a sentence the name has a capital,
// and in code the value is named after what it is.
func isPlainPassword(text string, sign, start int) bool {
	match := plainPassword().FindStringSubmatch(head(text[start:], longestName))
	if match == nil || match[1] != "" {
		return match != nil
	}
	isSentence := strings.HasSuffix(text[:sign+1], "Password:")
	return !isSentence && !strings.Contains(match[2], "pass") && !strings.Contains(match[2], "hash")
}

// looseNames are the ends of the names that are also sought where no sign follows them.
var looseNames = []string{"_KEY", "_TOKEN", "_SECRET", "_key", "_token", "_secret", "SWORD", "sword"}

// looseGap is what parts such a name from its value: in a table, an element, a call, a Dockerfile or a list of variables.
var looseGap = lazy.Regexp(`^(?:(?:["',\s]|\\+["n])+value["\\]*: ?|:(?:\n|\\n) +|[*\x60]* \| |>|\\*["'], ?| (?:is )?)`)

// afterLooseName returns the credential that follows a name which ends at i. With no sign to go by, it must look like one.
func afterLooseName(text string, i int) Secret {
	const longestGap = 48
	gap := looseGap().FindString(head(text[i:], longestGap))
	n := nameAtEnd(text[:i])
	if gap == "" || n.kind == "" {
		return Secret{}
	}
	secret := n.valueAt(text, i+len(gap), false)
	value := text[secret.Start:secret.End]
	isInList := strings.HasSuffix(strings.TrimSpace(gap), ",") && !n.isVariable
	isPassword := n.kind == password && len(value) >= shortestRandom && strings.ContainsAny(value, "0123456789") && !strings.ContainsAny(value, "=:/-_")
	isAnotherSetting := strings.Contains(strings.TrimRight(value, "="), "=")
	if isSure := isPassword || hasMixedWord(value, surelyRandom); !isSure || isInList || isAnotherSetting {
		return Secret{}
	}
	return secret
}

var schemes = []string{"bearer ", "basic ", "token ", "apikey ", "api-key ", "bot "}

// valueAt returns the value that starts at a place, within its quotes, if it is a credential.
func (n name) valueAt(text string, start int, isLiteral bool) Secret {
	var quote byte
	mayHaveSpaces := isLiteral && n.kind == password
	if at := start + span(text[start:], mostEscapes, among(`\`)); at < len(text) && strings.IndexByte("\"'`", text[at]) >= 0 {
		start, quote, isLiteral = at+1, text[at], true
	}
	for _, scheme := range schemes {
		if n.kind == "authorization" && strings.EqualFold(head(text[start:], len(scheme)), scheme) {
			start, n.qualifier, n.isVariable, isLiteral = start+len(scheme), "auth", true, true
		}
	}
	end := valueEnd(text, start, start+judged, quote)
	value := text[start:end]
	// In JSON, a quote after a sign may end a string, and digits may be a number.
	isJSONNumber := quote == 0 && strings.Contains(tail(text[:start], 4), `"`) && isNumber(value)
	isStructure := value == "" || strings.IndexByte(",:}]=", value[0]) >= 0 || isJSONNumber
	goesOn := quote != 0 && strings.HasPrefix(text[end:], " ")
	if goesOn && mayHaveSpaces && !isStructure {
		if phrase := passphrase(text[start:], quote); phrase != "" {
			return Secret{password, start, start + len(phrase)}
		}
	}
	isSentence := goesOn && !isMixed(value)
	isShortened := strings.HasPrefix(text[end:], "...") && !looksRandom(value)
	if isStructure || isSentence || isShortened || !n.holds(value, isLiteral) {
		return Secret{}
	}
	return orKnownToken(text, Secret{n.kind, start, valueEnd(text, start, len(text), quote)})
}

// passphrase returns the words up to a closing quote, unless they begin as a sentence does.
func passphrase(text string, quote byte) string {
	phrase := text[:span(text, longestName, func(c byte) bool { return c == ' ' || visibleBut("\"'`\\")(c) })]
	first, _, _ := strings.Cut(phrase, " ")
	isClosed := strings.HasPrefix(strings.TrimLeft(head(text[len(phrase):], mostEscapes+1), `\`), string(quote))
	if isSentence := isUpper(text[0]) && !isMixed(first); isSentence || !isClosed || isStandIn(phrase) {
		return ""
	}
	return phrase
}

func isNumber(value string) bool {
	return span(value, len(value), among("0123456789.eE+-")) == len(value)
}

// valueEnd finds where a value stops: at a space, a quote or an escape other than those of <, >, & and /. Unless it is
// quoted, it also stops at what separates the items of a list or an address.
func valueEnd(text string, start, limit int, quote byte) int {
	stops := "\"'`\\,;&|)}<>"
	if quote != 0 {
		stops = "\"\\" + string(quote)
	}
	end := start
	for limit = min(limit, len(text)); ; {
		end += span(text[end:], limit-end, visibleBut(stops))
		escaped := end + span(text[end:], limit-end, among(`\`))
		if rest := text[escaped:]; escaped == end || !strings.HasPrefix(rest, "/") && !strings.HasPrefix(rest, "u00") {
			break
		}
		end = escaped + 1
	}
	if quote == 0 {
		return start + len(strings.TrimRight(text[start:end], ".*]"))
	}
	return end
}
