// The format is that of DWARF 5, section 6.4, with the changes that the LSB makes for .eh_frame.
#include "record/preload/cfi.h"

#include <dwarf.h>
#include <stdbool.h>
#include <string.h>

#ifdef __x86_64__

enum { REGISTER_FP = 6, REGISTER_SP = 7, REGISTER_RETURN = 16, MAX_REMEMBERED = 8 };

// From libgcc, which installs no header for it.
typedef struct {
    void *text;
    void *data;
    void *function;
} Bases;
const void *_Unwind_Find_FDE(void *address, Bases *bases);

typedef enum { RULE_SAME, RULE_SAVED, RULE_UNDEFINED, RULE_OTHER } RuleKind;

typedef struct {
    RuleKind kind;
    int64_t offset;
} Rule;

typedef struct {
    uint64_t base; // a register, or UINT64_MAX for an expression
    int64_t offset;
    Rule fp;
    Rule ret;
} Row;

typedef struct {
    const uint8_t *at;
    const uint8_t *end;
    uint64_t code_factor;
    int64_t data_factor;
    uintptr_t location;
    Row row;
    Row initial;
    Row remembered[MAX_REMEMBERED];
    size_t remembered_count;
} Machine;

static uint64_t read_fixed(Machine *machine, size_t size) {
    uint64_t value = 0;
    memcpy(&value, machine->at, size);
    machine->at += size;
    return value;
}

static uint64_t read_leb(Machine *machine, bool is_signed) {
    uint64_t value = 0;
    unsigned shift = 0;
    uint8_t byte = 0;
    do {
        byte = *machine->at++;
        value |= (uint64_t)(byte & 0x7f) << (shift & 63);
        shift += 7;
    } while (byte & 0x80);
    return is_signed && (byte & 0x40) && shift < 64 ? value | UINT64_MAX << shift : value;
}

static int64_t read_offset(Machine *machine, bool is_signed) {
    return (int64_t)read_leb(machine, is_signed) * machine->data_factor;
}

static void skip_block(Machine *machine) {
    uint64_t size = read_leb(machine, false);
    machine->at += size;
}

static void skip_pointer(Machine *machine, uint64_t encoding) {
    switch (encoding & 7) {
    case DW_EH_PE_uleb128:
        read_leb(machine, false);
        break;
    case DW_EH_PE_udata2:
        machine->at += 2;
        break;
    case DW_EH_PE_udata4:
        machine->at += 4;
        break;
    default:
        machine->at += 8;
    }
}

static void set_rule(Machine *machine, uint64_t number, RuleKind kind, int64_t offset) {
    if (number == REGISTER_FP) {
        machine->row.fp = (Rule){kind, offset};
    } else if (number == REGISTER_RETURN) {
        machine->row.ret = (Rule){kind, offset};
    } else if (number == REGISTER_SP) {
        machine->row.base = UINT64_MAX;
    }
}

static void restore_rule(Machine *machine, uint64_t number) {
    Rule rule = number == REGISTER_FP ? machine->initial.fp : machine->initial.ret;
    set_rule(machine, number, rule.kind, rule.offset);
}

static bool run_register_rule(Machine *machine, uint8_t op) {
    uint64_t number = read_leb(machine, false);
    switch (op) {
    case DW_CFA_offset_extended:
    case DW_CFA_offset_extended_sf:
        set_rule(machine, number, RULE_SAVED, read_offset(machine, op != DW_CFA_offset_extended));
        return true;
    case DW_CFA_restore_extended:
        restore_rule(machine, number);
        return true;
    case DW_CFA_undefined:
    case DW_CFA_same_value:
        set_rule(machine, number, op == DW_CFA_undefined ? RULE_UNDEFINED : RULE_SAME, 0);
        return true;
    case DW_CFA_register:
    case DW_CFA_val_offset:
    case DW_CFA_val_offset_sf:
        set_rule(machine, number, RULE_OTHER, read_offset(machine, false));
        return true;
    case DW_CFA_expression:
    case DW_CFA_val_expression:
        skip_block(machine);
        set_rule(machine, number, RULE_OTHER, 0);
        return true;
    default:
        return false;
    }
}

static bool run_extended(Machine *machine, uint8_t op) {
    Row *row = &machine->row;
    switch (op) {
    case DW_CFA_nop:
        return true;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
        machine->location +=
            read_fixed(machine, 1U << (op - DW_CFA_advance_loc1)) * machine->code_factor;
        return true;
    case DW_CFA_remember_state:
        if (machine->remembered_count == MAX_REMEMBERED) {
            return false;
        }
        machine->remembered[machine->remembered_count++] = *row;
        return true;
    case DW_CFA_restore_state:
        if (machine->remembered_count == 0) {
            return false;
        }
        *row = machine->remembered[--machine->remembered_count];
        return true;
    case DW_CFA_def_cfa:
        row->base = read_leb(machine, false);
        row->offset = (int64_t)read_leb(machine, false);
        return true;
    case DW_CFA_def_cfa_register:
        row->base = read_leb(machine, false);
        return true;
    case DW_CFA_def_cfa_offset:
        row->offset = (int64_t)read_leb(machine, false);
        return true;
    case DW_CFA_def_cfa_expression:
        skip_block(machine);
        row->base = UINT64_MAX;
        return true;
    case DW_CFA_GNU_args_size:
        read_leb(machine, false);
        return true;
    default:
        return run_register_rule(machine, op);
    }
}

// Runs the instructions that apply at `address`. False if one is not understood.
static bool run(Machine *machine, uintptr_t address) {
    while (machine->at < machine->end && machine->location <= address) {
        uint8_t op = *machine->at++;
        uint8_t operand = op & 0x3f;
        if ((op & 0xc0) == DW_CFA_advance_loc) {
            machine->location += operand * machine->code_factor;
        } else if ((op & 0xc0) == DW_CFA_offset) {
            set_rule(machine, operand, RULE_SAVED, read_offset(machine, false));
        } else if ((op & 0xc0) == DW_CFA_restore) {
            restore_rule(machine, operand);
        } else if (!run_extended(machine, op)) {
            return false;
        }
    }
    return true;
}

// Returns the entry's second field: in an FDE, the distance from there back to its CIE.
static uint64_t open_entry(Machine *machine, const uint8_t *entry) {
    machine->at = entry;
    machine->end = entry + 4 + read_fixed(machine, 4);
    return read_fixed(machine, 4);
}

// Leaves the machine at the CIE's instructions, and gives the encoding of its FDEs' addresses.
static bool read_cie(Machine *machine, const uint8_t *cie, uint64_t *encoding) {
    open_entry(machine, cie);
    uint64_t version = read_fixed(machine, 1);
    const char *augmentation = (const char *)machine->at;
    machine->at += strlen(augmentation) + 1;
    machine->code_factor = read_leb(machine, false);
    machine->data_factor = (int64_t)read_leb(machine, true);
    if (version > 3 || augmentation[0] != 'z' || read_fixed(machine, 1) != REGISTER_RETURN) {
        return false;
    }
    read_leb(machine, false);
    for (const char *letter = augmentation + 1; *letter != '\0'; letter++) {
        if (*letter == 'R') {
            *encoding = read_fixed(machine, 1);
        } else if (*letter == 'P') {
            skip_pointer(machine, read_fixed(machine, 1));
        } else if (*letter == 'L') {
            machine->at++;
        } else {
            return false;
        }
    }
    return true;
}

static Step step_from_row(const Row *row) {
    if (row->ret.kind == RULE_UNDEFINED) {
        return (Step){.kind = STEP_END};
    }
    bool fp_is_simple =
        row->fp.kind == RULE_SAME ||
        (row->fp.kind == RULE_SAVED && row->fp.offset < 0 && row->fp.offset >= INT16_MIN);
    if ((row->base != REGISTER_SP && row->base != REGISTER_FP) || row->offset <= 0 ||
        row->offset > INT32_MAX || row->ret.kind != RULE_SAVED || row->ret.offset != -8 ||
        !fp_is_simple) {
        return (Step){.kind = STEP_COMPLEX};
    }
    return (Step){(int32_t)row->offset, (int16_t)row->fp.offset,
                  row->base == REGISTER_SP ? STEP_FROM_SP : STEP_FROM_FP};
}

Step cfi_find_step(uintptr_t return_address) {
    uintptr_t call = return_address - 1;
    Bases bases;
    const uint8_t *fde = _Unwind_Find_FDE((void *)call, &bases);
    if (fde == NULL) {
        return (Step){.kind = STEP_END};
    }
    Machine machine = {0};
    uint64_t encoding = DW_EH_PE_absptr;
    if (!read_cie(&machine, fde + 4 - open_entry(&machine, fde), &encoding) ||
        !run(&machine, call)) {
        return (Step){.kind = STEP_COMPLEX};
    }
    machine.initial = machine.row;
    machine.location = (uintptr_t)bases.function;
    open_entry(&machine, fde);
    skip_pointer(&machine, encoding);
    skip_pointer(&machine, encoding);
    skip_block(&machine);
    return run(&machine, call) ? step_from_row(&machine.row) : (Step){.kind = STEP_COMPLEX};
}

#else

Step cfi_find_step(uintptr_t return_address) {
    (void)return_address;
    return (Step){.kind = STEP_COMPLEX};
}

#endif
