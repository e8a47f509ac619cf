package pdf

import (
	"slices"
	"strings"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"github.com/rescore/rescore/internal/document/unreadable"
)

// filledIn returns what was put on a page afterwards, which is no part of the text that it draws: the values of form
// fields, each after its name, typed notes, and the addresses of links that the page does not spell out.
func (f *file) filledIn(page requests.Page, drawn string) (lines []line) {
	const mostAnnotations = 5000
	count := need(f, f.FPDFPage_GetAnnotCount, &requests.FPDFPage_GetAnnotCount{Page: page}).Count
	if count > mostAnnotations {
		f.err = unreadable.Because("has more than the limit of %d links, fields and notes", mostAnnotations)
	}
	for i := 0; i < count && f.err == nil; i++ {
		found, err := f.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: i})
		if err != nil {
			continue // a viewer passes over a damaged annotation too
		}
		if text := f.annotationText(found.Annotation, drawn); f.count(len(text)) && text != "" {
			lines = append(lines, line{text: text})
		}
	}
	return slices.Compact(lines) // each button of a group gives the group's value
}

func (f *file) annotationText(annotation references.FPDF_ANNOTATION, drawn string) string {
	switch need(f, f.FPDFAnnot_GetSubtype, &requests.FPDFAnnot_GetSubtype{Annotation: annotation}).Subtype {
	case enums.FPDF_ANNOT_SUBTYPE_FREETEXT:
		return need(f, f.FPDFAnnot_GetStringValue, &requests.FPDFAnnot_GetStringValue{Annotation: annotation, Key: "Contents"}).Value
	case enums.FPDF_ANNOT_SUBTYPE_LINK:
		if address := f.linkAddress(annotation); !strings.Contains(drawn, strings.TrimSuffix(address, "/")) {
			return "<" + address + ">"
		}
	case enums.FPDF_ANNOT_SUBTYPE_WIDGET:
		f.openForm()
		// PDFium gives an error for a field that the form does not list.
		name := try(f.FPDFAnnot_GetFormFieldName(&requests.FPDFAnnot_GetFormFieldName{FormHandle: f.form, Annotation: annotation})).FormFieldName
		value := try(f.FPDFAnnot_GetFormFieldValue(&requests.FPDFAnnot_GetFormFieldValue{FormHandle: f.form, Annotation: annotation})).FormFieldValue
		if strings.TrimSpace(value) != "" {
			return strings.TrimPrefix(name+": ", ": ") + value
		}
	}
	return ""
}

// linkAddress is "" for a link within the document.
func (f *file) linkAddress(annotation references.FPDF_ANNOTATION) string {
	link := try(f.FPDFAnnot_GetLink(&requests.FPDFAnnot_GetLink{Annotation: annotation})).Link
	if action := try(f.FPDFLink_GetAction(&requests.FPDFLink_GetAction{Link: link})).Action; action != nil {
		if address := try(f.FPDFAction_GetURIPath(&requests.FPDFAction_GetURIPath{Document: f.document, Action: *action})).URIPath; address != nil {
			return strings.ToValidUTF8(*address, "")
		}
	}
	return ""
}

func (f *file) openForm() {
	if f.form != "" {
		return
	}
	// PDFium wants a viewer to call back. Nothing is drawn or clicked here, so these do nothing.
	f.form = need(f, f.FPDFDOC_InitFormFillEnvironment, &requests.FPDFDOC_InitFormFillEnvironment{Document: f.document, FormFillInfo: structs.FPDF_FORMFILLINFO{
		FFI_Invalidate:         func(references.FPDF_PAGE, float64, float64, float64, float64) {},
		FFI_SetCursor:          func(enums.FXCT) {},
		FFI_SetTimer:           func(int, func(int)) int { return 0 },
		FFI_KillTimer:          func(int) {},
		FFI_GetLocalTime:       func() structs.FPDF_SYSTEMTIME { return structs.FPDF_SYSTEMTIME{} },
		FFI_GetPage:            func(references.FPDF_DOCUMENT, int) *references.FPDF_PAGE { return nil },
		FFI_GetRotation:        func(references.FPDF_PAGE) enums.FPDF_PAGE_ROTATION { return enums.FPDF_PAGE_ROTATION_NONE },
		FFI_ExecuteNamedAction: func(string) {},
	}}).FormHandle
}

// closeForm is needed because the library keeps forms in a table of its own, which outlives the instance.
func (f *file) closeForm() {
	_, _ = f.FPDFDOC_ExitFormFillEnvironment(&requests.FPDFDOC_ExitFormFillEnvironment{FormHandle: f.form}) // it fails if there is none
}
