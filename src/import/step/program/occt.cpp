#include "import/step/program/occt.h"

#include <BRepGProp_Face.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <BRep_Tool.hxx>
#include <Interface_CheckIterator.hxx>
#include <Interface_InterfaceModel.hxx>
#include <Message.hxx>
#include <Poly.hxx>
#include <Quantity_ColorRGBA.hxx>
#include <STEPCAFControl_Reader.hxx>
#include <STEPConstruct_ExternRefs.hxx>
#include <StepBasic_Product.hxx>
#include <TDataStd_Name.hxx>
#include <TDocStd_Document.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS.hxx>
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
#include <string>
#include <vector>

namespace {

using Shapes = XCAFDoc_ShapeTool;
using FaceColours = std::map<const TopoDS_TShape *, OcctColour>;

struct Reading {
    double tolerance;
    double widest_facet;
    OcctModel model{};
    Handle(XCAFDoc_ColorTool) colours{};
    std::map<std::string, OcctPart> products{}; // By the names that tag_products gives.
    std::map<int, OcctPart> parts{};            // By label.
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

void paint(const Reading &reading, const TDF_Label &label, FaceColours &colours) {
    OcctColour colour = colour_of(reading, label);
    for (TopExp_Explorer face(Shapes::GetShape(label), TopAbs_FACE); colour.is_set && face.More(); face.Next())
        colours[face.Current().TShape().get()] = colour;
}

TDF_Label part_of(const TDF_Label &use) {
    TDF_Label part = use;
    Shapes::GetReferredShape(use, part);
    return part;
}

// A face's colour goes over its shell's, and that over its body's.
void paint_pieces(const Reading &reading, const TDF_Label &part, FaceColours &colours) {
    TDF_LabelSequence bodies;
    TDF_LabelSequence found;
    Shapes::GetComponents(part, bodies);
    for (const TDF_Label &body : bodies) {
        paint(reading, part_of(body), colours);
        paint(reading, body, colours);
        paint_pieces(reading, part_of(body), colours);
    }
    Shapes::GetSubShapes(part, found);
    std::vector<TDF_Label> pieces(found.begin(), found.end());
    std::stable_sort(pieces.begin(), pieces.end(), [](const TDF_Label &a, const TDF_Label &b) {
        return Shapes::GetShape(a).ShapeType() < Shapes::GetShape(b).ShapeType();
    });
    for (const TDF_Label &piece : pieces)
        paint(reading, piece, colours);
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
    FaceColours colours;
    std::vector<OcctFace> faces;
    paint_pieces(reading, label, colours);
    BRepMesh_IncrementalMesh mesher(shape, reading.tolerance, false, 2 * reading.widest_facet, false);
    for (TopExp_Explorer face(shape, TopAbs_FACE); face.More(); face.Next())
        faces.push_back(read_face(reading, TopoDS::Face(face.Current()), colours[face.Current().TShape().get()]));
    part.face_count = faces.size();
    part.faces = reading.keep(faces);
}

const OcctUse *read_uses(Reading &reading, const TDF_LabelSequence &labels);

// The document takes a part of several bodies for an assembly too.
bool holds_products(Reading &reading, const TDF_Label &label) {
    TDF_LabelSequence uses;
    Shapes::GetComponents(label, uses);
    return std::any_of(uses.begin(), uses.end(), [&](const TDF_Label &use) {
        return reading.products.count(name_of(reading, part_of(use))) || holds_products(reading, part_of(use));
    });
}

const OcctPart *read_part(Reading &reading, const TDF_Label &label) {
    auto [entry, is_new] = reading.parts.try_emplace(label.Tag());
    OcctPart &part = entry->second;
    if (!is_new)
        return &part;
    auto product = reading.products.find(name_of(reading, label));
    TDF_LabelSequence uses;
    part = product == reading.products.end() ? OcctPart{} : product->second;
    part.colour = colour_of(reading, label);
    if (holds_products(reading, label))
        Shapes::GetComponents(label, uses);
    else
        read_faces(reading, label, part);
    part.uses = read_uses(reading, uses);
    part.use_count = static_cast<size_t>(uses.Length());
    return &part;
}

const OcctUse *read_uses(Reading &reading, const TDF_LabelSequence &labels) {
    std::vector<OcctUse> uses;
    for (const TDF_Label &label : labels) {
        bool is_instance = Shapes::IsReference(label);
        gp_Trsf place = is_instance ? Shapes::GetLocation(label).Transformation() : gp_Trsf();
        OcctUse use = {read_part(reading, part_of(label)),
                       is_instance ? name_of(reading, label) : "",
                       is_instance ? colour_of(reading, label) : OcctColour{},
                       {}};
        for (int i = 0; i < 12; i++)
            use.place[i / 4][i % 4] = place.Value(i / 4 + 1, i % 4 + 1);
        uses.push_back(use);
    }
    return reading.keep(uses);
}

// The document keeps nothing of a product but its name, so each gets one by which the rest is found again.
void tag_products(Reading &reading, const Handle(Interface_InterfaceModel) & entities) {
    for (int i = 1; i <= entities->NbEntities(); i++) {
        auto product = Handle(StepBasic_Product)::DownCast(entities->Value(i));
        if (product.IsNull())
            continue;
        std::string tag = "precast:" + std::to_string(i);
        OcctPart &part = reading.products[tag];
        part.name = text_of(reading, product->Name());
        part.number = text_of(reading, product->Id());
        part.description = text_of(reading, product->Description());
        product->SetName(new TCollection_HAsciiString(tag.c_str()));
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
    tag_products(reading, session->Model());
    if (model.other_file || !reader.Transfer(document))
        return;
    TDF_LabelSequence roots;
    reading.colours = XCAFDoc_DocumentTool::ColorTool(document->Main());
    XCAFDoc_DocumentTool::ShapeTool(document->Main())->GetFreeShapes(roots);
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
