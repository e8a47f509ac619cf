package pdf

import (
	"strings"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"github.com/rescore/rescore/internal/document/unreadable"
)

// filledIn returns what was put on a page afterwards, which is no part of its own text: the values of form fields,
// each after its name, and typed notes.
func (f *file) filledIn(page requests.Page) ([]line, error) {
	const mostAnnotations = 5000
	annotations, err := f.engine.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})
	if err != nil {
		return nil, err
	} else if annotations.Count > mostAnnotations {
		return nil, unreadable.Because("there are more than the limit of %d links, fields and notes", mostAnnotations)
	}
	var lines []line
	previous := ""
	for i := range annotations.Count {
		found, err := f.engine.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: i})
		if err != nil {
			continue // a viewer passes over a damaged annotation too
		}
		text, err := f.annotationText(found.Annotation)
		if err != nil {
			return nil, err
		}
		if err := f.count(len(text)); err != nil {
			return nil, err
		}
		if text != "" && text != previous { // each button of a group gives the group's value
			lines, previous = append(lines, line{text: text}), text
		}
	}
	return lines, nil
}

func (f *file) annotationText(annotation references.FPDF_ANNOTATION) (string, error) {
	kind, err := f.engine.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: annotation})
	if err != nil {
		return "", err
	}
	switch kind.Subtype {
	case enums.FPDF_ANNOT_SUBTYPE_FREETEXT:
		note, err := f.engine.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: annotation, Key: "Contents"})
		if err != nil {
			return "", err
		}
		return note.Value, nil
	case enums.FPDF_ANNOT_SUBTYPE_WIDGET:
		if err := f.loadForm(); err != nil {
			return "", err
		}
		return f.fieldText(annotation), nil
	}
	return "", nil
}

// fieldText is "" for an empty field, and for one that the form does not list, of which PDFium gives an error.
func (f *file) fieldText(annotation references.FPDF_ANNOTATION) string {
	value, err := f.engine.FPDFAnnot_GetFormFieldValue(&requests.FPDFAnnot_GetFormFieldValue{FormHandle: f.form, Annotation: annotation})
	if err != nil || strings.TrimSpace(value.FormFieldValue) == "" {
		return ""
	}
	name, err := f.engine.FPDFAnnot_GetFormFieldName(&requests.FPDFAnnot_GetFormFieldName{FormHandle: f.form, Annotation: annotation})
	if err != nil {
		return value.FormFieldValue
	}
	return name.FormFieldName + ": " + value.FormFieldValue
}

func (f *file) loadForm() error {
	if f.form != "" {
		return nil
	}
	// PDFium wants a viewer to call back. Nothing is drawn or clicked here, so these do nothing.
	loaded, err := f.engine.FPDFDOC_InitFormFillEnvironment(&requests.FPDFDOC_InitFormFillEnvironment{Document: f.document, FormFillInfo: structs.FPDF_FORMFILLINFO{
		FFI_Invalidate:         func(references.FPDF_PAGE, float64, float64, float64, float64) {},
		FFI_SetCursor:          func(enums.FXCT) {},
		FFI_SetTimer:           func(int, func(int)) int { return 0 },
		FFI_KillTimer:          func(int) {},
		FFI_GetLocalTime:       func() structs.FPDF_SYSTEMTIME { return structs.FPDF_SYSTEMTIME{} },
		FFI_GetPage:            func(references.FPDF_DOCUMENT, int) *references.FPDF_PAGE { return nil },
		FFI_GetRotation:        func(references.FPDF_PAGE) enums.FPDF_PAGE_ROTATION { return enums.FPDF_PAGE_ROTATION_NONE },
		FFI_ExecuteNamedAction: func(string) {},
	}})
	if err == nil {
		f.form = loaded.FormHandle
	}
	return err
}
