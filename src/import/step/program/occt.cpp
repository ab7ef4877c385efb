#include "import/step/program/occt.h"

#include <BRepGProp_Face.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <BRep_Tool.hxx>
#include <Interface_CheckIterator.hxx>
#include <Message.hxx>
#include <Poly.hxx>
#include <Quantity_ColorRGBA.hxx>
#include <STEPCAFControl_Reader.hxx>
#include <STEPConstruct_ExternRefs.hxx>
#include <StepBasic_Product.hxx>
#include <StepBasic_ProductDefinition.hxx>
#include <StepBasic_ProductDefinitionFormation.hxx>
#include <TDataStd_Name.hxx>
#include <TDocStd_Document.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS.hxx>
#include <TransferBRep.hxx>
#include <Transfer_TransientProcess.hxx>
#include <XCAFDoc_ColorTool.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XCAFDoc_ShapeTool.hxx>
#include <XSControl_TransferReader.hxx>
#include <XSControl_WorkSession.hxx>

#include <algorithm>
#include <map>
#include <memory>
#include <sstream>
#include <vector>

namespace {

using Shapes = XCAFDoc_ShapeTool;
using ShapeKey = const TopoDS_TShape *;

struct Reading {
    double tolerance;
    double widest_facet;
    OcctModel model{};
    Handle(XCAFDoc_ColorTool) colours{};
    std::map<ShapeKey, Handle(StepBasic_Product)> products{};
    std::map<int, OcctPart> parts{}; // By label.
    std::vector<std::shared_ptr<void>> kept{};

    template <class T> const T *keep(std::vector<T> items) {
        auto held = std::make_shared<std::vector<T>>(std::move(items));
        kept.push_back(held);
        return held->data();
    }

    const char *keep(const char *text) {
        return keep(std::vector<char>(text, text + strlen(text) + 1));
    }
};

const char *name_of(Reading &reading, const TDF_Label &label) {
    Handle(TDataStd_Name) name;
    return label.FindAttribute(TDataStd_Name::GetID(), name)
               ? reading.keep(TCollection_AsciiString(name->Get()).ToCString())
               : "";
}

const char *text_of(Reading &reading, const Handle(TCollection_HAsciiString) & text) {
    return text.IsNull() ? "" : reading.keep(text->ToCString());
}

OcctColour colour_of(const Reading &reading, const TDF_Label &label) {
    Quantity_ColorRGBA colour;
    if (!reading.colours->GetColor(label, XCAFDoc_ColorSurf, colour) &&
        !reading.colours->GetColor(label, XCAFDoc_ColorGen, colour))
        return {};
    const float *linear = static_cast<const NCollection_Vec4<float> &>(colour).GetData();
    return {true, {linear[0], linear[1], linear[2], linear[3]}};
}

// A face's colour goes over its shell's, and that over its solid's.
std::map<ShapeKey, OcctColour> face_colours(const Reading &reading, const TDF_Label &part) {
    std::map<ShapeKey, OcctColour> colours;
    TDF_LabelSequence found;
    Shapes::GetSubShapes(part, found);
    std::vector<TDF_Label> labels(found.begin(), found.end());
    std::stable_sort(labels.begin(), labels.end(), [](const TDF_Label &a, const TDF_Label &b) {
        return Shapes::GetShape(a).ShapeType() < Shapes::GetShape(b).ShapeType();
    });
    for (const TDF_Label &label : labels) {
        OcctColour colour = colour_of(reading, label);
        for (TopExp_Explorer face(Shapes::GetShape(label), TopAbs_FACE); colour.is_set && face.More(); face.Next())
            colours[face.Current().TShape().get()] = colour;
    }
    return colours;
}

OcctFace read_face(Reading &reading, const TopoDS_Face &face, OcctColour colour) {
    TopLoc_Location location;
    const Handle(Poly_Triangulation) &mesh = BRep_Tool::Triangulation(face, location);
    if (mesh.IsNull()) {
        reading.model.lost_faces++;
        return {};
    }
    Poly::ComputeNormals(mesh);
    BRepGProp_Face surface(face);
    const gp_Trsf &place = location.Transformation();
    bool is_reversed = face.Orientation() == TopAbs_REVERSED;
    std::vector<double> positions;
    std::vector<float> normals;
    std::vector<uint32_t> triangles;
    for (int i = 1; i <= mesh->NbNodes(); i++) {
        gp_Pnt point;
        gp_Vec normal;
        if (mesh->HasUVNodes())
            surface.Normal(mesh->UVNode(i).X(), mesh->UVNode(i).Y(), point, normal);
        // A surface has none at a pole, so there the triangles' serves.
        if (normal.Magnitude() < 1e-9)
            normal = gp_Vec(mesh->Normal(i)).Transformed(place) * (is_reversed ? -1 : 1);
        normal.Normalize();
        point = mesh->Node(i).Transformed(place);
        for (int axis = 1; axis <= 3; axis++) {
            positions.push_back(point.Coord(axis));
            normals.push_back(static_cast<float>(normal.Coord(axis)));
        }
    }
    for (int i = 1; i <= mesh->NbTriangles(); i++)
        for (int corner = 1; corner <= 3; corner++)
            triangles.push_back(
                static_cast<uint32_t>(mesh->Triangle(i)(is_reversed != place.IsNegative() ? 4 - corner : corner) - 1));
    return {colour,
            positions.size() / 3,
            triangles.size() / 3,
            reading.keep(positions),
            reading.keep(normals),
            reading.keep(triangles)};
}

void read_faces(Reading &reading, const TDF_Label &label, OcctPart &part) {
    TopoDS_Shape shape = Shapes::GetShape(label);
    std::map<ShapeKey, OcctColour> colours = face_colours(reading, label);
    std::vector<OcctFace> faces;
    BRepMesh_IncrementalMesh mesher(shape, reading.tolerance, false, 2 * reading.widest_facet, false);
    for (TopExp_Explorer face(shape, TopAbs_FACE); face.More(); face.Next())
        faces.push_back(read_face(reading, TopoDS::Face(face.Current()), colours[face.Current().TShape().get()]));
    part.face_count = faces.size();
    part.faces = reading.keep(faces);
}

const OcctUse *read_uses(Reading &reading, const TDF_LabelSequence &labels);

const OcctPart *read_part(Reading &reading, const TDF_Label &label) {
    auto [entry, is_new] = reading.parts.try_emplace(label.Tag());
    OcctPart &part = entry->second;
    if (!is_new)
        return &part;
    Handle(StepBasic_Product) product = reading.products[Shapes::GetShape(label).TShape().get()];
    TDF_LabelSequence uses;
    part.name = name_of(reading, label);
    part.number = product.IsNull() ? "" : text_of(reading, product->Id());
    part.description = product.IsNull() ? "" : text_of(reading, product->Description());
    part.colour = colour_of(reading, label);
    if (!Shapes::GetComponents(label, uses))
        read_faces(reading, label, part);
    part.uses = read_uses(reading, uses);
    part.use_count = static_cast<size_t>(uses.Length());
    return &part;
}

const OcctUse *read_uses(Reading &reading, const TDF_LabelSequence &labels) {
    std::vector<OcctUse> uses;
    for (const TDF_Label &label : labels) {
        TDF_Label part = label;
        bool is_instance = Shapes::GetReferredShape(label, part);
        gp_Trsf place = is_instance ? Shapes::GetLocation(label).Transformation() : gp_Trsf();
        OcctUse use = {read_part(reading, part),
                       is_instance ? name_of(reading, label) : "",
                       is_instance ? colour_of(reading, label) : OcctColour{},
                       {}};
        for (int i = 0; i < 12; i++)
            use.place[i / 4][i % 4] = place.Value(i / 4 + 1, i % 4 + 1);
        uses.push_back(use);
    }
    return reading.keep(uses);
}

// The document keeps a product's name, but not its number.
void index_products(Reading &reading, const Handle(Transfer_TransientProcess) & process) {
    for (int i = 1; i <= process->NbMapped(); i++) {
        auto definition = Handle(StepBasic_ProductDefinition)::DownCast(process->Mapped(i));
        if (!definition.IsNull() && !definition->Formation().IsNull())
            reading.products[TransferBRep::ShapeResult(process->MapItem(i)).TShape().get()] =
                definition->Formation()->OfProduct();
    }
}

size_t count_failures(const Interface_CheckIterator &checks) {
    size_t count = 0;
    for (checks.Start(); checks.More(); checks.Next())
        count += checks.Value()->HasFailed();
    return count;
}

// OpenCASCADE would open such a file itself, and the build would not know.
const char *other_file(Reading &reading, const Handle(XSControl_WorkSession) & session) {
    STEPConstruct_ExternRefs references(session);
    references.LoadExternRefs();
    for (int i = 1; i <= references.NbExternRefs(); i++) {
        Handle(TCollection_HAsciiString) format = references.Format(i);
        const char *name = references.FileName(i);
        if (name && name[0] && (format.IsNull() || format->Search("STEP") > 0))
            return reading.keep(name);
    }
    return nullptr;
}

void read_model(Reading &reading, const std::string &text) {
    std::istringstream stream(text);
    STEPCAFControl_Reader reader;
    Handle(TDocStd_Document) document = new TDocStd_Document("BinXCAF");
    OcctModel &model = reading.model;
    Message::DefaultMessenger()->ChangePrinters().Clear();
    Shapes::SetAutoNaming(false);
    if (reader.ChangeReader().ReadStream("model", stream) != IFSelect_RetDone)
        throw Standard_Failure("its text is not understood");
    const Handle(XSControl_WorkSession) &session = reader.Reader().WS();
    model.other_file = other_file(reading, session);
    if (model.other_file || !reader.Transfer(document))
        return;
    TDF_LabelSequence roots;
    reading.colours = XCAFDoc_DocumentTool::ColorTool(document->Main());
    XCAFDoc_DocumentTool::ShapeTool(document->Main())->GetFreeShapes(roots);
    index_products(reading, session->TransferReader()->TransientProcess());
    model.faults = count_failures(session->TransferReader()->TransientProcess()->CheckList(true));
    model.roots = read_uses(reading, roots);
    model.root_count = static_cast<size_t>(roots.Length());
}

} // namespace

OcctModel occt_read(const char *text, size_t size, double tolerance, double widest_facet) {
    static Reading reading{tolerance, widest_facet};
    try {
        read_model(reading, std::string(text, size));
    } catch (const Standard_Failure &failure) {
        reading.model.error = reading.keep(failure.GetMessageString());
    } catch (const std::exception &failure) {
        reading.model.error = reading.keep(failure.what());
    }
    return reading.model;
}
