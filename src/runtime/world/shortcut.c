// Spawning into the built-in world without its callbacks: each group of rows goes straight to its table.
#include "runtime/world/groups.h"
#include "runtime/world/plan.h"

// So many entities are made at a time, so that their records are still in the cache when they are filled.
enum { ENTITIES_AT_ONCE = 512 };

static bool find_tables(pc_world *world, pcw_plan *plan) {
    plan->world = 0;
    for (pcw_group *group = plan->groups; group < plan->groups + plan->group_count; group++) {
        for (uint32_t i = 0; i < group->part_count; i++)
            world->wanted[i] = group->parts[i].column->type;
        group->table = pcw_table_for(world, group->part_count, group->is_inactive);
        if (group->table == PCI_NONE)
            return false;
    }
    plan->world = world->serial;
    return true;
}

static bool reserve_for_plan(pc_world *world, const pci_spawn *spawn, pcw_plan *plan) {
    uint64_t count = (uint64_t)spawn->count * spawn->prefab->entity_count;
    if ((plan->world != world->serial && !find_tables(world, plan)) ||
        (world->free_count < count && !pcw_reserve_records(world, count)))
        return false;
    for (const pcw_group *group = plan->groups; group < plan->groups + plan->group_count; group++)
        if (!pcw_reserve_places(world, world->tables[group->table], (uint64_t)spawn->count * group->count))
            return false;
    return true;
}

static void write_group_records(pc_world *world, const pcw_group *group, const pci_instance *instance) {
    pcw_table *table = world->tables[group->table];
    pcw_record *const *pages = world->pages;
    const pc_entity *handles = instance->handles;
    const uint32_t prefab = instance->prefab->number;
    const uint32_t number = group->table;
    uint32_t place = table->count;
    const uint32_t chunk_mask = (1U << table->shift) - 1;
    pc_entity *listed = pcw_entity_at(table, place);
    table->count += group->count;
    for (const pcw_member *member = group->members, *end = member + group->count; member < end; member++, place++) {
        pc_entity entity = handles[(member->row & ~PCW_SWITCHED_OFF) + 1];
        const pcw_links *links = &member->links;
        if ((place & chunk_mask) == 0)
            listed = pcw_entity_at(table, place);
        *listed++ = entity;
        pages[(uint32_t)entity >> PCW_PAGE_SHIFT][entity & (PCW_PAGE_SIZE - 1)] =
            (pcw_record){(uint32_t)(entity >> 32),
                         number,
                         place,
                         prefab,
                         member->row,
                         {(uint32_t)handles[links->parent], (uint32_t)handles[links->first_child],
                          (uint32_t)handles[links->next], (uint32_t)handles[links->previous]}};
    }
}

// `count` values from the group's `first` on, starting again after its last.
static void copy_values(unsigned char *to, const pcw_part *part, uint32_t group_count, uint32_t first, uint32_t count) {
    size_t size = part->layout->size;
    uint32_t done = count < group_count - first ? count : group_count - first;
    memcpy(to, part->values + first * size, done * size);
    if (done < count && first) {
        uint32_t more = count - done < first ? count - done : first;
        memcpy(to + done * size, part->values, more * size);
        done += more;
    }
    for (uint32_t more; done < count; done += more) {
        more = count - done < done ? count - done : done;
        memcpy(to + done * size, to, more * size);
    }
}

static uint32_t run_from(const pcw_table *table, uint32_t place, uint32_t end) {
    uint32_t left = (1U << table->shift) - pcw_place_in_chunk(table, place);
    return end - place < left ? end - place : left;
}

static void write_one_run(const pcw_table *table, const pcw_group *group, pci_instance *instance, uint32_t start) {
    unsigned char *chunk = table->chunks[start >> table->shift];
    const size_t first = pcw_place_in_chunk(table, start);
    const size_t count = group->count;
    const pcw_part *part = group->parts;
    for (const pcw_column *column = table->columns, *end = column + table->column_count; column < end;
         column++, part++) {
        void *values = memcpy(chunk + column->offset + first * column->size, part->values, count * column->size);
        if (part->layout->has_entities)
            pci_remap(instance, part->column, part->layout, values, count);
    }
}

// For the copies that end the table.
static void write_values(const pc_world *world, const pcw_group *group, pci_instance *const *instances,
                         uint32_t copies) {
    const pcw_table *table = world->tables[group->table];
    uint32_t start = table->count - copies * group->count;
    if (copies == 1 && run_from(table, start, table->count) == group->count) {
        write_one_run(table, group, instances[0], start);
        return;
    }
    for (uint32_t place = start, run; place < table->count; place += run) {
        run = run_from(table, place, table->count);
        uint32_t first = place == start ? 0 : (place - start) % group->count;
        for (uint32_t i = 0; i < group->part_count; i++)
            copy_values(pcw_value_at(table, &table->columns[i], place), &group->parts[i], group->count, first, run);
    }
    for (uint32_t i = 0; i < group->part_count; i++)
        for (uint32_t copy = 0, place = start, run; group->parts[i].layout->has_entities && copy < copies; copy++)
            for (uint32_t end = place + group->count; place < end; place += run) {
                run = run_from(table, place, end);
                pci_remap(instances[copy], group->parts[i].column, group->parts[i].layout,
                          pcw_value_at(table, &table->columns[i], place), run);
            }
}

void pcw_place_root(pc_world *world, const pci_spawn *spawn, uint32_t copy, pc_entity root) {
    uint32_t type = spawn->context->transform_type;
    if (spawn->transforms)
        memcpy(pc_world_get(world, root, type), spawn->transforms + (size_t)copy * world->sizes[type],
               world->sizes[type]);
    if (spawn->parent)
        pcw_link(world, (uint32_t)root, (uint32_t)spawn->parent);
}

pci_outcome pcw_spawn(void *user, const pci_spawn *spawn) {
    pc_world *world = (pc_world *)user;
    pc_prefab *prefab = spawn->prefab;
    if (spawn->hidden || spawn->context != world->context ||
        (spawn->parent && !pc_world_is_active(world, spawn->parent)))
        return PCI_DECLINED;
    if (prefab->entity_count > PCW_LARGEST_PLAN)
        return pcw_spawn_level(world, spawn);
    pcw_plan *plan = prefab->plan ? (pcw_plan *)prefab->plan : pcw_make_plan(spawn->context, prefab);
    if (!plan || !reserve_for_plan(world, spawn, plan))
        return PCI_OUT_OF_MEMORY;
    const pcw_group *end = plan->groups + plan->group_count;
    for (uint32_t first = 0, copies; first < spawn->count; first += copies) {
        pci_instance *instances[ENTITIES_AT_ONCE];
        for (copies = 0; first + copies < spawn->count && copies * prefab->entity_count < ENTITIES_AT_ONCE; copies++) {
            pci_instance *instance = instances[copies] = pci_copy(spawn, first + copies);
            pcw_take_handles(world, instance->handles + 1, prefab->entity_count);
            for (const pcw_group *group = plan->groups; group < end; group++)
                write_group_records(world, group, instance);
        }
        for (const pcw_group *group = plan->groups; group < end; group++)
            write_values(world, group, instances, copies);
        for (uint32_t i = 0; (spawn->transforms || spawn->parent) && i < copies; i++)
            pcw_place_root(world, spawn, first + i, instances[i]->handles[1]);
    }
    return PCI_DONE;
}

// Whether the group's entities live, and are still in a row and linked as the prefab has them.
static bool is_untouched(const pc_world *world, const pcw_group *group, const pc_entity *handles) {
    uint32_t differences = 0;
    uint32_t place = pcw_record_at(world, (uint32_t)handles[(group->members->row & ~PCW_SWITCHED_OFF) + 1])->place;
    for (const pcw_member *member = group->members, *end = member + group->count; member < end; member++, place++) {
        uint32_t row = member->row & ~PCW_SWITCHED_OFF;
        const pcw_record *record = pcw_record_at(world, (uint32_t)handles[row + 1]);
        differences |= (record->generation ^ (uint32_t)(handles[row + 1] >> 32)) | (record->table ^ group->table) |
                       (record->place ^ place) |
                       (record->links.first_child ^ (uint32_t)handles[member->links.first_child]) | !handles[row + 1] |
                       (row ? record->links.next ^ (uint32_t)handles[member->links.next] : 0);
    }
    return differences == 0;
}

bool pcw_despawn(void *user, const pci_instance *instance) {
    pc_world *world = (pc_world *)user;
    const pcw_plan *plan = (const pcw_plan *)instance->prefab->plan;
    const pc_entity *handles = instance->handles;
    if (!plan || plan->world != world->serial || !pcw_is_own_prefab(world, instance->prefab) ||
        !pcw_find(world, handles[1]))
        return false;
    for (const pcw_group *group = plan->groups; group < plan->groups + plan->group_count; group++)
        if (!is_untouched(world, group, handles))
            return false;
    pcw_unlink(world, (uint32_t)handles[1]);
    for (const pcw_group *group = plan->groups; group < plan->groups + plan->group_count; group++)
        pcw_vacate(world, world->tables[group->table],
                   pcw_record_at(world, (uint32_t)handles[(group->members->row & ~PCW_SWITCHED_OFF) + 1])->place,
                   group->count);
    for (uint32_t row = 1, run = 1; row <= instance->prefab->entity_count; row++, run++) {
        pcw_record_at(world, (uint32_t)handles[row])->generation++;
        if (row == instance->prefab->entity_count || (uint32_t)handles[row + 1] != (uint32_t)handles[row] + 1) {
            pcw_free_run(world, (uint32_t)handles[row] + 1 - run, run);
            run = 0;
        }
    }
    world->alive -= instance->prefab->entity_count;
    return true;
}
